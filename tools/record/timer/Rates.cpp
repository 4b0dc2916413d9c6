//===- Rates.cpp - How often the timers sample ----------------------------===//

#include "tools/record/timer/Rates.h"
#include <algorithm>
#include <cmath>

using namespace linktune;

/// At this rate, copies of the stack take a tenth of a second to fill the
/// buffer that an ordinary user may have.
constexpr double MaxSteadyRate = 2477;
/// The combined rate at the start. It gives enough samples in half a second,
/// even if half of the time is outside the program. Neither rate is a round
/// number, so that samples do not keep step with a timer of the program's.
constexpr double OpeningRate = 40009;
/// The highest overhead at the start, for as long as the allowance lasts.
constexpr double OpeningShare = 0.5;

Rates linktune::chooseRates(const Budget &Limits, double Cost, double MaxRate) {
  // The timer's clock includes the time that the samples themselves take.
  auto RateFor = [&](double Share) {
    return std::min(Share / (1 + Share) / Cost, MaxRate);
  };
  double Least = RateFor(Limits.Least);
  double Steady = std::min(Least, MaxSteadyRate);
  if (Limits.Allowance > 0)
    return {Steady, std::min(RateFor(OpeningShare), OpeningRate) - Steady,
            Limits.Allowance / Cost};
  // Each timer also costs something at every context switch, so add the dense
  // one only if it at least doubles the rate.
  return {Steady, Least < 2 * Steady ? 0 : Least - Steady, HUGE_VAL};
}
