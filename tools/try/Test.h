//===- Test.h - Runs the user's test ----------------------------*- C++ -*-===//
//
// Runs the user's --test command. The first two runs, on the baseline, find
// which built programs the test uses, and which files it writes. Each later run
// installs one build of those programs, and collects its CPU time, peak memory
// and outputs.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_TEST_H
#define LINKTUNE_TOOLS_TRY_TEST_H

#include "tools/try/Builder.h"
#include "tools/try/Outputs.h"

namespace linktune::trial {

class Meter;

/// The CPU time and peak memory of each run of one build.
struct Runs {
  std::vector<double> Seconds, PeakBytes;
};

class Test {
public:
  Test(const Workspace &W, Runner &Run, llvm::StringRef Line)
      : W(W), Run(Run), Line(Line) {}

  /// Runs the test on the baseline, as \p Built left it, to learn which
  /// programs it uses and which files it writes. Returns those programs.
  llvm::Expected<Variant> survey(const Products &Built, Progress &Shown);

  /// Runs the test once on \p Build, and adds the results to \p Costs and
  /// \p Outputs.
  llvm::Error measure(const Variant &Build, Runs &Costs, Behaviour &Outputs);

  /// How the test ended in its first run on the baseline.
  Exit Usual;
  /// Each program's share of the measured CPU time, the largest first.
  std::vector<std::pair<double, std::string>> Shares;

private:
  llvm::Expected<Exit> run(Meter &M, double Seconds);
  std::vector<std::string>
  outputsSince(FileTime Began, const llvm::StringSet<> &BuildIDs) const;
  llvm::Error failure(const llvm::Twine &Cause) const;
  llvm::Error findPrograms(const Products &Built, const Meter &M,
                           Variant &Baseline) const;

  const Workspace &W;
  Runner &Run;
  std::string Line;
  /// The files that every run writes, which are compared one by one, and
  /// whether it also writes others, perhaps under new names each time.
  std::vector<std::string> Written;
  bool WritesOthers = false;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_TEST_H
