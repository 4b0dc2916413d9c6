//===- Workspace.h - A copy of the project to work in -----------*- C++ -*-===//
//
// A trial builds and runs in a copy of the project, so nothing has to be
// restored, however the trial ends. For the project /src/app, the temporary
// folder holds:
//
//   *.log                 what the commands printed
//   work/root/src/app/    the copy
//   work/root/src/data    a link to /src/data, so that ../data is still found
//   work/...              the trial's own files
//
// Where a command line or the environment has the project's absolute path, that
// is replaced with the copy's.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_WORKSPACE_H
#define LINKTUNE_TOOLS_TRY_WORKSPACE_H

#include "tools/try/Files.h"
#include "tools/try/Runner.h"

namespace linktune::trial {

class Workspace {
public:
  /// Makes the temporary folder, for the project in the current folder.
  static llvm::Expected<Workspace> create();
  Workspace(llvm::StringRef Folder, llvm::StringRef Project)
      : Folder(Folder), Project(Project) {}

  /// Replaces the copy with a new one.
  llvm::Error copyProject(Runner &Run) const;
  void removeWork() const;
  void removeAll() const;

  std::string path(const llvm::Twine &Name) const {
    return (Folder + "/" + Name).str();
  }
  std::string work(const llvm::Twine &Name) const {
    return path("work/" + Name);
  }
  /// Prefixing this to a path in the project gives the path in the copy.
  std::string root() const { return work("root"); }
  std::string copy() const { return root() + Project; }
  /// Returns \p Path for a message: relative to the project if it is in the
  /// copy, and otherwise without root().
  std::string display(llvm::StringRef Path) const;

  /// Returns the invocation that runs a user's command line in the copy.
  Invocation shell(llvm::StringRef Line, llvm::StringRef Log) const;
  /// What $CC or $CXX names.
  std::string compiler(bool IsCXX) const {
    return work(IsCXX ? "bin/clang++" : "bin/clang");
  }

  /// Returns a time that is later than the change time of every existing file,
  /// and no later than that of any file written afterwards.
  FileTime stamp() const;
  /// The files in the copy that last changed between two stamps.
  std::vector<std::string> filesWritten(FileTime Begin,
                                        FileTime End = FileTime::max()) const;

  /// The temporary folder and the real project. Both paths are absolute, and
  /// have no symbolic links.
  std::string Folder, Project;
  /// The paths that are not copied.
  std::vector<std::string> Omitted;
  /// Environment variables for the user's commands, each as NAME=VALUE.
  std::vector<std::string> Settings;

private:
  std::string redirect(llvm::StringRef Line) const;
  llvm::Error linkSurroundings() const;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_WORKSPACE_H
