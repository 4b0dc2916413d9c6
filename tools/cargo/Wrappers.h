//===- Wrappers.h - What Cargo runs in place of its tools -------*- C++ -*-===//
//
// RUSTFLAGS would replace the flags in a project's own settings, reach its
// build scripts, and could not tell what its Cargo.toml asks for. So Cargo runs
// rustc through `linktune cargo-tool`, which sees each whole command and adds
// to it. The C compilers of build scripts, and the program that `cargo run`
// would start, go the same way.
//
// Cargo knows nothing of what is added. But it compiles a crate again if a
// variable that the crate's dependency file lists has changed. So the wrapper
// lists there a digest of the flags, and for a link one of the profile too.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_WRAPPERS_H
#define LINKTUNE_TOOLS_CARGO_WRAPPERS_H

#include "tools/cargo/Arguments.h"
#include "llvm/Support/JSON.h"

namespace linktune::cargo {

/// What the wrappers are to do. It reaches them in the environment.
struct Orders {
  /// Code for any other, as for build scripts and macros, is left alone.
  std::string Target;
  /// Otherwise this is the baseline, which needs only a build ID.
  bool UsesLinktune = false;
  /// For rustc's compiles and for its links.
  Words CompileFlags, LinkFlags;
  /// A link takes the one of OwnProfiles that is in its package's folder, or
  /// else Profile, unless that is empty.
  std::string Profile;
  Words OwnProfiles;
  /// Each link has a folder in this one, unless it is empty.
  std::string Remarks;
  /// A Clang and its flags, for C and for C++.
  Words C, CXX;
  /// What goes before a program to record it.
  Words Recorder;
  /// The user's own $RUSTC_WRAPPER, if any.
  std::string Wrapper;

  /// \p Package is a folder.
  std::string profileOf(llvm::StringRef Package) const;

  /// The variables for Cargo. \p Folder gets the scripts. The digests stand for
  /// the files that the flags name.
  llvm::Expected<Words> publish(llvm::StringRef Folder,
                                llvm::StringRef ToolDigest,
                                llvm::StringRef LinkDigest) const;
};

/// The folder in \p Remarks for the link of a crate.
std::string remarksOfCrate(llvm::StringRef Remarks, llvm::StringRef Crate,
                           bool IsProgram);

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_WRAPPERS_H
