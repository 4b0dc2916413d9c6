//===- Project.h - What Cargo says of a project -----------------*- C++ -*-===//
//
// Finds a project's folders, its rustc and its target.
//
// The folders come from `cargo metadata`. The compiler and the target are
// harder, because Cargo's settings are spread over files and environment
// variables, and stable Cargo cannot print them. But before any build, Cargo
// queries rustc about each target, and runs those queries through
// $RUSTC_WRAPPER. So Linktune runs `cargo tree` with a wrapper that logs its
// arguments, and reads the compiler and the target from the log.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_PROJECT_H
#define LINKTUNE_TOOLS_CARGO_PROJECT_H

#include "tools/cargo/Arguments.h"

namespace linktune::cargo {

struct Project {
  static llvm::Expected<Project> find(const Arguments &Args);

  /// The cargo executable. If Cargo started this command, it is that Cargo.
  std::string Cargo;
  /// The folders of the package's Cargo.toml, and of the workspace's.
  std::string Folder, Workspace;
  /// The folders of all the workspace's packages.
  Words Members;
  /// Cargo's target folder.
  std::string TargetFolder;

  /// The compiler's version, host and LLVM version, from `rustc -vV`.
  std::string Release, Host;
  unsigned LLVMMajor = 0;
  std::string Target;

  std::string ownFolder() const { return TargetFolder + "/linktune"; }
};

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_PROJECT_H
