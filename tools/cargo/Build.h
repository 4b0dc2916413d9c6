//===- Build.h - One run of Cargo -------------------------------*- C++ -*-===//
//
// A Build holds the command line and the environment for one run of Cargo, and
// reads from Cargo's JSON messages which files that run linked.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_BUILD_H
#define LINKTUNE_TOOLS_CARGO_BUILD_H

#include "tools/cargo/Project.h"
#include "tools/cargo/Wrappers.h"
#include "tools/try/Builder.h"

namespace linktune::cargo {

/// A program or a shared library that Cargo has linked.
struct Artifact {
  std::string Name, Path;
  bool IsProgram;
  /// The path of the profile that it was linked with, or empty.
  std::string Profile;
};

class Build {
public:
  /// A build without Linktune, in a separate target folder.
  static Build baseline(const Project &P, const Arguments &Args);
  /// A build with Linktune's flags and no profile, which is not stripped.
  static llvm::Expected<Build> forRecording(const Project &P,
                                            const Arguments &Args);
  /// A build with a profile. See Orders for \p Profile and \p OwnProfiles.
  static llvm::Expected<Build>
  optimised(const Project &P, const Arguments &Args, llvm::StringRef Profile,
            const trial::Choices &Chosen, const Words &OwnProfiles = {});

  /// Makes `cargo run` start the program under the command \p Recorder.
  void runUnder(Words Recorder) { Given.Recorder = std::move(Recorder); }
  llvm::Error saveRemarks(llvm::StringRef Remarks);

  /// The command line for a Cargo subcommand, and the environment variables
  /// that it must be run with.
  Words command(llvm::StringRef Verb) const;
  llvm::Expected<Words> settings() const;

  /// The command line of a build that prints what it made as JSON, and the
  /// function that parses that output.
  Words listingCommand() const;
  std::vector<Artifact> readListing(llvm::StringRef Text) const;
  /// Runs listingCommand(), and lets the user see Cargo's messages.
  llvm::Expected<std::vector<Artifact>> run() const;

private:
  Build(const Project &P, const Arguments &Args, std::string Folder);
  static llvm::Expected<Build> withLinktune(const Project &P,
                                            const Arguments &Args);

  const Project &P;
  const Arguments &Args;
  std::string Folder, ToolDigest, LinkDigest;
  Orders Given;
};

/// Returns the only program in \p Made, or else its only artifact. Otherwise it
/// fails, with a message that lists the choices.
llvm::Expected<Artifact> onlyOne(llvm::ArrayRef<Artifact> Made);

/// Returns \p Path relative to the current folder, if it is inside that folder.
std::string displayPath(llvm::StringRef Path);

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_BUILD_H
