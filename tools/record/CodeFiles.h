//===- CodeFiles.h - The files that recorded code came from -----*- C++ -*-===//
//
// Debug information is read when the recording is over. By then a newer release
// may have replaced the file, and the path of a file in a container was never
// valid for the recorder. Such a file is held open, and read through its
// descriptor.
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
  /// Without \p HoldAll, a file that can be reached by its name is not held
  /// open, since that would keep its file system from being unmounted.
  explicit CodeFiles(bool HoldAll = false) : HoldAll(HoldAll) {}
  CodeFiles(CodeFiles &&) = default;
  ~CodeFiles();

  /// Returns the number of the file that the program calls \p Name, and that
  /// the recorder can currently open as \p Path.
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
