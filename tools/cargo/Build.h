//===- Build.h - One run of Cargo -------------------------------*- C++ -*-===//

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
  /// Empty if it was linked without one.
  std::string Profile;
};

class Build {
public:
  /// As Cargo would build by itself, in a folder of its own.
  static Build baseline(const Project &P, const Arguments &Args);
  /// With Linktune's flags, no profile, and all the debug information.
  static llvm::Expected<Build> forRecording(const Project &P,
                                            const Arguments &Args);
  /// The profiles are as in Orders.
  static llvm::Expected<Build>
  optimised(const Project &P, const Arguments &Args, llvm::StringRef Profile,
            const trial::Choices &Chosen, const Words &OwnProfiles = {});

  /// Has `cargo run` put these words before the program.
  void runUnder(Words Recorder) { Given.Recorder = std::move(Recorder); }
  llvm::Error saveRemarks(llvm::StringRef Remarks);

  /// The command line of one of Cargo's commands, and the variables for it.
  Words command(llvm::StringRef Verb) const;
  llvm::Expected<Words> settings() const;

  /// The command line of a build that lists what it made on its output, and the
  /// reader of that list.
  Words listingCommand() const;
  std::vector<Artifact> readListing(llvm::StringRef Text) const;
  /// Runs that, with Cargo's messages shown.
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

/// Fails with a message that lists the choices, unless there is just one.
llvm::Expected<Artifact> onlyOne(llvm::ArrayRef<Artifact> Made);

/// \p Path from the current folder, if it is below that.
std::string displayPath(llvm::StringRef Path);

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_BUILD_H
