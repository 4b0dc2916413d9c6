//===- Wrappers.h - What Cargo runs in place of its tools -------*- C++ -*-===//
//
// Linktune must add flags to rustc's commands without editing the project.
// RUSTFLAGS will not do: it replaces the flags in the project's own settings,
// it reaches build scripts, and it cannot depend on what Cargo.toml asks for.
//
// So Linktune sets RUSTC_WRAPPER to a script that runs `linktune cargo-tool`.
// That sees each complete rustc command, and adds to it. For example,
//
//   rustc --crate-type bin --target T ...
//
// gains -Clinker-plugin-lto, the flags that link with Clang and the plugin, and
// -Clink-arg=-fprofile-sample-use=PROFILE. A build script is compiled without
// --target, and is left alone. Similar scripts wrap the C compilers that build
// scripts run, and the program that `cargo run` starts.
//
// Cargo does not see the added flags, so it would not rebuild when they change.
// But it does rebuild a crate when an environment variable that is listed in
// the crate's dependency file changes. So the wrapper lists there a variable
// that holds a digest of the flags. For a crate that is linked, it lists a
// second one, which also covers the profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_WRAPPERS_H
#define LINKTUNE_TOOLS_CARGO_WRAPPERS_H

#include "tools/cargo/Arguments.h"
#include "llvm/Support/JSON.h"

namespace linktune::cargo {

/// The settings for the wrappers, which get them as JSON in an environment
/// variable.
struct Orders {
  /// The target triple. Code that is not compiled for it, such as build scripts
  /// and macros, is left alone.
  std::string Target;
  /// False for the baseline, whose links need only a build ID.
  bool UsesLinktune = false;
  /// The flags to add to every call of rustc, and to those that link.
  Words CompileFlags, LinkFlags;
  /// A link uses the profile in OwnProfiles that is in its package's folder, or
  /// else Profile. If Profile is empty, links use no profile.
  std::string Profile;
  Words OwnProfiles;
  /// If this is not empty, each link saves its remarks in a subfolder of it.
  std::string Remarks;
  /// A Clang and its flags, for C and for C++.
  Words C, CXX;
  /// The command that is put before a program to record it.
  Words Recorder;
  /// The user's own $RUSTC_WRAPPER, if any.
  std::string Wrapper;

  /// Returns the profile for the package in the folder \p Package.
  std::string profileOf(llvm::StringRef Package) const;

  /// Writes the wrapper scripts in \p Folder, and returns the environment
  /// variables that make Cargo use them. The digests must change when the files
  /// that the flags name do: \p ToolDigest for the plugin, and \p LinkDigest
  /// for the profiles.
  llvm::Expected<Words> publish(llvm::StringRef Folder,
                                llvm::StringRef ToolDigest,
                                llvm::StringRef LinkDigest) const;
};

/// The folder in \p Remarks for the link of a crate.
std::string remarksOfCrate(llvm::StringRef Remarks, llvm::StringRef Crate,
                           bool IsProgram);

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_WRAPPERS_H
