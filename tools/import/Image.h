//===- Image.h - A binary's memory, as it is once loaded --------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_IMAGE_H
#define LINKTUNE_TOOLS_IMPORT_IMAGE_H

#include "llvm/Object/ELF.h"

namespace linktune {

/// Addresses are link-time ones.
class Image {
public:
  /// The file's program headers must be readable.
  explicit Image(const llvm::object::ELF64LEFile &File);

  /// The bytes from \p Address to the end of its segment.
  llvm::ArrayRef<uint8_t> bytesAt(uint64_t Address) const;

  /// The pointer at \p Address, once relocated; zero if there is none.
  uint64_t pointerAt(uint64_t Address) const;

private:
  std::vector<std::pair<uint64_t, llvm::ArrayRef<uint8_t>>> Segments;
  std::vector<std::pair<uint64_t, uint64_t>> Relocated;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_IMAGE_H
