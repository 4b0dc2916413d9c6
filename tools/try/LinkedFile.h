//===- LinkedFile.h - An executable or a shared library ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_LINKEDFILE_H
#define LINKTUNE_TOOLS_TRY_LINKEDFILE_H

#include "llvm/Object/ObjectFile.h"

namespace linktune::trial {

class LinkedFile {
public:
  /// Returns nothing unless \p Path is an ELF executable or shared library that
  /// has a build ID.
  static std::optional<LinkedFile> open(llvm::StringRef Path);

  std::string buildID() const;
  /// A hash of the whole file. Unlike the build ID, it changes if the file is
  /// stripped or edited after its link.
  std::string digest() const;
  /// The size of its code and data, without symbols or debug information.
  uint64_t loadedBytes() const;
  bool hasLineTables() const;

private:
  using Binary = llvm::object::OwningBinary<llvm::object::ObjectFile>;
  explicit LinkedFile(Binary File) : File(std::move(File)) {}

  Binary File;
};

/// Returns the build ID of the linked file at \p Path, or an empty string.
std::string buildIDAt(llvm::StringRef Path);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_LINKEDFILE_H
