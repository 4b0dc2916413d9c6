//===- Race.h - Times builds against a baseline -----------------*- C++ -*-===//
//
// A race times one or more builds against a baseline. It runs in rounds, and
// each round runs every build once, in a random order, so that a drift in the
// machine's speed affects them all alike. The baseline runs twice in each
// round. Its second run, the "copy", shows how much two identical programs
// appear to differ. Statistics.h turns the times into a speed-up.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_RACE_H
#define LINKTUNE_TOOLS_TRY_RACE_H

#include "tools/try/Statistics.h"
#include "tools/try/Test.h"

namespace linktune::trial {

/// The results of one build in a race.
struct Standing {
  Runs Costs;
  Gain Speed;
  Agreement Outputs;
};

struct RaceResult {
  Runs Baseline, Copy;
  /// One for each of the other builds.
  std::vector<Standing> Others;

  size_t rounds() const { return Baseline.Seconds.size(); }
};

/// Races \p Others against \p Baseline. After at least LeastRounds rounds, it
/// ends when each gain is known precisely, or when another round would exceed
/// \p Seconds. It never stops because a gain is significant: that rule would
/// find false gains between equal builds.
llvm::Expected<RaceResult> race(Test &T, const Variant &Baseline,
                                llvm::ArrayRef<const Variant *> Others,
                                double Seconds, Progress &Shown);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_RACE_H
