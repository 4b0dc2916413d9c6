//===- Builder.h - Makes the builds of a trial ------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_BUILDER_H
#define LINKTUNE_TOOLS_TRY_BUILDER_H

#include "tools/try/ProjectBuild.h"
#include "tools/try/Variant.h"

namespace linktune::trial {

/// What --tune may change.
struct Choices {
  std::optional<unsigned> Budget;
  /// Empty for the C library's.
  std::string Allocator;

  std::vector<std::string> linkFlags() const;
};

/// The name of the profile, beside the configuration file that names it.
inline constexpr char ProfileName[] = "linktune.prof";

class Builder {
public:
  Builder(const Workspace &W, Runner &Run, Compilers Clang,
          llvm::StringRef LinktuneConfig, llvm::StringRef Line)
      : W(W), Run(Run), Clang(std::move(Clang)), LinktuneConfig(LinktuneConfig),
        Line(Line) {}

  /// Each of these replaces the copy of the project.
  llvm::Error buildBaseline();
  /// \p Baseline has the programs that the test runs.
  llvm::Error buildForRecording(const Variant &Baseline);

  /// Makes those programs with the profile. It runs only their links, unless
  /// the build has changed their inputs or outputs since.
  llvm::Expected<Variant> optimise(const Choices &Chosen, llvm::StringRef Log);
  bool mustRebuild() const { return How == Rebuild; }
  /// Whether a link would find this shared library.
  llvm::Expected<bool> findsLibrary(llvm::StringRef Name);

  /// The text of the configuration file that gives such a build.
  std::string configuration(const Choices &Chosen) const;
  const ProjectBuild &latest() const { return Latest; }
  const Compilers &compilers() const { return Clang; }

private:
  llvm::Error build(Purpose For, llvm::StringRef Flags, llvm::StringRef Log);
  std::string recordingFlags() const;
  llvm::Expected<const CompilerCall *> linkOf(llvm::StringRef Path) const;
  llvm::Error repeat(const CompilerCall &Link, llvm::StringRef Log);
  llvm::Error relink(Variant &Made, llvm::StringRef Log);

  const Workspace &W;
  Runner &Run;
  Compilers Clang;
  std::string LinktuneConfig, Line;
  ProjectBuild Latest;
  /// Each program's path, and its link in the build for recording.
  std::vector<std::pair<std::string, CompilerCall>> Links;
  enum { MayRelink, Relink, Rebuild } How = MayRelink;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_BUILDER_H
