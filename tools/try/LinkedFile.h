//===- LinkedFile.h - An executable or a shared library ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_LINKEDFILE_H
#define LINKTUNE_TOOLS_TRY_LINKEDFILE_H

#include "llvm/Object/ObjectFile.h"

namespace linktune::trial {

class LinkedFile {
public:
  /// Nothing if \p Path is some other file, or has no build ID.
  static std::optional<LinkedFile> open(llvm::StringRef Path);

  std::string buildID() const;
  /// Of the whole file, so it changes where the build ID would not.
  std::string digest() const;
  /// Its code and data, without symbols or debug information.
  uint64_t loadedBytes() const;
  bool hasLineTables() const;

private:
  using Binary = llvm::object::OwningBinary<llvm::object::ObjectFile>;
  explicit LinkedFile(Binary File) : File(std::move(File)) {}

  Binary File;
};

/// Empty unless \p Path is a linked file.
std::string buildIDAt(llvm::StringRef Path);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_LINKEDFILE_H
