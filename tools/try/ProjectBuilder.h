//===- ProjectBuilder.h - Builds a project with $CC and $CXX ----*- C++ -*-===//
//
// The Builder for `linktune try`. It runs the user's build command twice: for
// the baseline, and with Linktune's flags for recording. For the optimised
// programs, it repeats only the link commands that it saw in the second build.
// If that is not possible, as when the build strips a program or deletes its
// objects, it runs the whole build again.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_PROJECTBUILDER_H
#define LINKTUNE_TOOLS_TRY_PROJECTBUILDER_H

#include "tools/try/ProjectBuild.h"

namespace linktune::trial {

class ProjectBuilder : public Builder {
public:
  /// \p ProjectProfile is where the project's own builds look for their
  /// profile, if they have Linktune's flags already.
  ProjectBuilder(Workspace &W, Runner &Run, const Compilers &Drivers,
                 llvm::StringRef LinktuneConfig, llvm::StringRef Line,
                 llvm::StringRef ProjectProfile);

  llvm::Error buildBaseline() override;
  llvm::Error buildForRecording() override;
  const Products &latest() const override { return Latest; }

  /// Runs only the programs' links, unless the build changed the inputs or the
  /// output of one after linking it.
  llvm::Expected<Variant> optimise(const Choices &Chosen,
                                   llvm::StringRef Log) override;
  bool mustRebuild() const override { return How == Rebuild; }

  void choose(const Variant &Baseline, Progress &Shown) override;
  bool makesSharedLibrary() const override {
    return Latest.makesSharedLibrary();
  }
  llvm::Error explain(Results &Out, const Choices &Chosen) const override;

private:
  llvm::Error build(Purpose For, llvm::StringRef Flags, llvm::StringRef Log);
  std::string recordingFlags() const;
  /// The text of the configuration file that gives an optimised build.
  std::string configuration(const Choices &Chosen) const;
  llvm::Expected<const CompilerCall *> linkOf(llvm::StringRef Path) const;
  llvm::Error repeat(const CompilerCall &Link, llvm::StringRef Log);
  llvm::Error relink(Variant &Made, llvm::StringRef Log);

  Compilers Drivers;
  std::string LinktuneConfig, Line, ProjectProfile;
  ProjectBuild Latest;
  /// Each program's path, and its link in the build for recording.
  std::vector<std::pair<std::string, CompilerCall>> Links;
  enum { MayRelink, Relink, Rebuild } How = MayRelink;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_PROJECTBUILDER_H
