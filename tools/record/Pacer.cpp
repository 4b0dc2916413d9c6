//===- Pacer.cpp - How often to take a burst ------------------------------===//

#include "tools/record/Pacer.h"
#include <algorithm>

using namespace linktune;

/// The running time in which two thirds of what is in hand gets spent.
constexpr double SpendingPeriod = 0.6;
/// A thread needs time to get going again after a stop.
constexpr double MinInterval = 0.0003;

double Pacer::rateFromShare() const {
  return std::max(Share + Credit / SpendingPeriod, Share / 2) / Mean.Elapsed;
}

double Pacer::rateFromAllowance() const {
  return std::max(Allowance, 0.0) / SpendingPeriod / Mean.Processor;
}

double Pacer::drawInterval() {
  return std::max(1 / (rateFromShare() + rateFromAllowance()), MinInterval) *
         std::uniform_real_distribution<>(0.5, 1.5)(Random);
}

double Pacer::afterBurst(Cost Last) {
  double OnShare = rateFromShare() / (rateFromShare() + rateFromAllowance());
  Credit -= OnShare * Last.Elapsed;
  Allowance -= (1 - OnShare) * Last.Processor;
  Mean.Elapsed += (Last.Elapsed - Mean.Elapsed) / 16;
  Mean.Processor += (Last.Processor - Mean.Processor) / 16;

  double Interval = drawInterval();
  Credit += Share * Interval;
  return Interval;
}
