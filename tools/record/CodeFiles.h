//===- CodeFiles.h - The files that recorded code came from -----*- C++ -*-===//
//
// Debug information is read when the recording is over. By then a file's name
// may lead to a newer release, and the name of a file in a container never led
// to it. Such a file is held open, and read through its descriptor.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_CODEFILES_H
#define LINKTUNE_TOOLS_RECORD_CODEFILES_H

#include "tools/convert/Counts.h"
#include "llvm/Support/FileSystem.h"
#include <map>

namespace linktune {

class CodeFiles {
public:
  /// Without \p HoldAll, a file that its name leads to is not held, since that
  /// keeps its file system from being unmounted.
  explicit CodeFiles(bool HoldAll = false) : HoldAll(HoldAll) {}
  CodeFiles(CodeFiles &&) = default;
  ~CodeFiles();

  /// Numbers the file that the program calls \p Name, and that is at \p Path
  /// for the time being.
  unsigned add(llvm::StringRef Name, llvm::StringRef Path);

  BinaryTable &table() { return Table; }

  /// The program's name for a path in the table.
  llvm::StringRef nameOf(llvm::StringRef Path) const;

private:
  struct HeldFile {
    int FD;
    std::string Name, Path;
  };

  bool HoldAll;
  BinaryTable Table;
  std::map<llvm::sys::fs::UniqueID, HeldFile> Held;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_CODEFILES_H
