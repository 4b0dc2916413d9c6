//===- Pacer.cpp - How often to take a burst ------------------------------===//

#include "tools/record/Pacer.h"
#include <algorithm>
#include <utility>

using namespace linktune;

/// The running time in which about two thirds of the credit is spent.
constexpr double CreditPeriod = 0.7;
/// A thread needs time to get going again after a stop.
constexpr double MinInterval = 0.0003;

double Pacer::drawInterval() {
  double Rate = std::max(Share + Credit / CreditPeriod, Share / 2);
  return std::max(MeanCost / Rate, MinInterval) *
         std::uniform_real_distribution<>(0.5, 1.5)(Random);
}

double Pacer::nextInterval() {
  MeanCost += (Cost - MeanCost) / 16;
  Credit -= std::exchange(Cost, 0);
  double Interval = drawInterval();
  Credit += Share * Interval;
  return Interval;
}
