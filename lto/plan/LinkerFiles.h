//===- LinkerFiles.h - The files that a link reads --------------*- C++ -*-===//
//
// A linker's arguments name its files indirectly. For example, the search for
// -lc finds libc.so, which is a script that names libc.so.6. This follows those
// steps by LLD's rules. It parses only scripts, and each of them once.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_LINKERFILES_H
#define LINKTUNE_LTO_PLAN_LINKERFILES_H

#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace linktune {

/// Where a link searches for libraries.
struct SearchPath {
  std::string Sysroot;
  std::vector<std::string> Folders;

  /// The file that -l \p Name stands for, or nothing.
  std::string findLibrary(llvm::StringRef Name, bool Static,
                          llvm::vfs::FileSystem &Files) const;
  /// The file of this name in the first folder that has one, or nothing.
  std::string findFile(const llvm::Twine &Name,
                       llvm::vfs::FileSystem &Files) const;
  /// Puts the sysroot in place of a leading '='.
  std::string expand(llvm::StringRef Path) const;
};

class LinkerFiles {
public:
  LinkerFiles(SearchPath Search, llvm::vfs::FileSystem &Files)
      : Search(std::move(Search)), Files(Files) {}

  /// Adds a path, or a library in the form -lNAME. With \p Static, only
  /// archives are searched for. A missing file is ignored, since the linker
  /// will report it.
  void add(llvm::StringRef Name, bool Static) { add(Name, Static, "", 0); }

  /// Adds a path that needs no search, unless it is already in the list.
  void addFound(const std::string &Path) {
    if (Seen.insert(Path).second)
      Paths.push_back(Path);
  }

  /// Objects, archives and shared libraries.
  std::vector<std::string> Paths;
  /// The symbols that scripts assign to.
  llvm::StringSet<> Assigned;
  std::vector<std::string> TextSections;
  /// The files that only the linker can read, each with the reason.
  std::vector<std::string> Unread;
  SearchPath Search;

private:
  void add(llvm::StringRef Name, bool Static, llvm::StringRef Script,
           unsigned Depth);
  std::string find(llvm::StringRef Name, bool Static,
                   llvm::StringRef Script) const;

  llvm::vfs::FileSystem &Files;
  llvm::StringSet<> Seen;
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_LINKERFILES_H
