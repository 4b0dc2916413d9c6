//===- Builder.h - Makes the builds of a trial ------------------*- C++ -*-===//
//
// The interface between a trial and the project's build system. ProjectBuilder
// implements it for `linktune try`, and CrateBuilder for `cargo linktune try`.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_BUILDER_H
#define LINKTUNE_TOOLS_TRY_BUILDER_H

#include "tools/try/Variant.h"

namespace linktune::trial {

class Results;

/// The link settings that --tune may change.
struct Choices {
  /// The inlining budget in percent, or nothing for the default.
  std::optional<unsigned> Budget;
  /// Empty for the C library's allocator.
  std::string Allocator;

  std::vector<std::string> linkFlags() const;
};

/// The profile's file name, both in a trial's work folder and in a project.
inline constexpr char ProfileName[] = "linktune.prof";

/// What one build has left in the copy of the project.
struct Products {
  FileTime Began, Ended;
  /// The build IDs of all the files that it linked.
  llvm::StringSet<> BuildIDs;
  /// The path at which the linker wrote each of those files, by build ID.
  llvm::StringMap<std::string> Outputs;
  /// Advice that is added to the error if the test runs none of those files.
  llvm::StringRef HowToRun;
};

/// Each kind of project has a subclass.
class Builder {
public:
  Builder(const Workspace &W, Runner &Run, llvm::StringRef Clang)
      : W(W), Run(Run), Clang(Clang) {}
  virtual ~Builder() = default;

  /// Each of these two starts from a fresh copy of the project.
  virtual llvm::Error buildBaseline() = 0;
  virtual llvm::Error buildForRecording() = 0;
  virtual const Products &latest() const = 0;

  /// Notes which programs the test runs, once the baseline is built. A subclass
  /// may warn here if Linktune cannot optimise much of their code.
  virtual void choose(const Variant &Baseline, Progress &) {
    for (const Variant::Program &P : Baseline.Programs)
      Tested.push_back(P.Path);
  }

  /// Builds those programs with the profile, and saves their links' remarks.
  virtual llvm::Expected<Variant> optimise(const Choices &Chosen,
                                           llvm::StringRef Log) = 0;
  /// Whether optimise() must run the whole build, and not only the links.
  virtual bool mustRebuild() const { return false; }

  virtual bool makesSharedLibrary() const = 0;
  /// Whether a link would find this shared library.
  llvm::Expected<bool> findsLibrary(llvm::StringRef Name);

  /// Adds to \p Out the commands that make the optimised build permanent.
  virtual llvm::Error explain(Results &Out, const Choices &Chosen) const = 0;

  /// The path of the driver that links.
  const std::string &clang() const { return Clang; }

protected:
  const Workspace &W;
  Runner &Run;
  std::vector<std::string> Tested;

private:
  std::string Clang;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_BUILDER_H
