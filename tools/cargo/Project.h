//===- Project.h - What Cargo says of a project -----------------*- C++ -*-===//
//
// Cargo's settings are spread over files and variables, and stable Cargo cannot
// print them. But before any build it asks the compiler about each target, and
// those questions go through $RUSTC_WRAPPER. They show which rustc it would
// run, and for which target.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_PROJECT_H
#define LINKTUNE_TOOLS_CARGO_PROJECT_H

#include "tools/cargo/Arguments.h"

namespace linktune::cargo {

struct Project {
  static llvm::Expected<Project> find(const Arguments &Args);

  /// The program, which is the one that ran this if it was run by Cargo.
  std::string Cargo;
  /// The folders of the package's Cargo.toml, and of the workspace's.
  std::string Folder, Workspace;
  /// Those of all the workspace's packages.
  Words Members;
  /// Cargo's own folder for what it builds.
  std::string TargetFolder;

  /// As `rustc -vV` has them.
  std::string Release, Host;
  unsigned LLVMMajor = 0;
  std::string Target;

  std::string ownFolder() const { return TargetFolder + "/linktune"; }
};

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_PROJECT_H
