//===- Tune.h - Looks for better choices than the defaults ------*- C++ -*-===//
//
// Implements --tune. It tries the settings one at a time, first the inlining
// budget and then the allocator, each on top of the choices kept so far.
//
// For example, it links with budgets of 2% and 30%, and races both against the
// default build. If the 30% build is the fastest, and over 1% faster than the
// default, it races against the default again, alone. It is kept only if it is
// significantly faster in that second race.
//
// The second race removes selection bias. The fastest of several builds is
// partly the luckiest, and the runs that selected it cannot show by how much.
//
// Each setting costs one link for each value, and up to two races.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_TUNE_H
#define LINKTUNE_TOOLS_TRY_TUNE_H

#include "tools/try/Builder.h"
#include "tools/try/Race.h"

namespace linktune::trial {

/// The result of trying one value of a setting, relative to the build that it
/// would replace.
struct Attempt {
  std::string Name;
  /// Why it was not kept. It is empty if it was kept.
  std::string Objection;
  /// Nothing if it was not tried, as for an allocator that is not installed.
  std::optional<Gain> Speed = std::nullopt;
  /// Ratios to the build that it would replace. Lower is better.
  double Size = 1, PeakMemory = 1;
  double LinkSeconds = 0;
};

class Tuner {
public:
  /// \p Seconds is the time limit for both races of one setting together.
  Tuner(const Workspace &W, Builder &Build, Test &T, Progress &Shown,
        double Seconds)
      : W(W), Build(Build), T(T), Shown(Shown), Seconds(Seconds) {}

  /// \p Best was made with \p Chosen. Both may be replaced.
  llvm::Expected<std::vector<Attempt>> tune(Choices &Chosen, Variant &Best);

private:
  using Value = std::pair<std::string, Choices>;
  llvm::Error trySetting(llvm::ArrayRef<Value> Values, Choices &Chosen,
                         Variant &Best);

  const Workspace &W;
  Builder &Build;
  Test &T;
  Progress &Shown;
  double Seconds;
  std::vector<Attempt> Attempts;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_TUNE_H
