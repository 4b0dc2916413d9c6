//===- Race.h - Times builds against a baseline -----------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_RACE_H
#define LINKTUNE_TOOLS_TRY_RACE_H

#include "tools/try/Statistics.h"
#include "tools/try/Test.h"

namespace linktune::trial {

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

/// Runs rounds of the baseline, a copy of it and each of \p Others, in a new
/// order each time. It ends when each gain is known precisely, or another round
/// would pass \p Seconds. It never looks at whether a gain is significant:
/// stopping on that would find one between equal builds.
llvm::Expected<RaceResult> race(Test &T, const Variant &Baseline,
                                llvm::ArrayRef<const Variant *> Others,
                                double Seconds, Progress &Shown);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_RACE_H
