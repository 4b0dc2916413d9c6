//===- Pacer.cpp - How often to take a burst ------------------------------===//

#include "tools/record/Pacer.h"
#include <algorithm>

using namespace linktune;

/// The time constant of spending: in this much running time, about two thirds
/// of any credit is spent, or of any debt repaid.
constexpr double SpendingPeriod = 0.4;
/// The number of bursts whose cost may be saved or owed even without an
/// allowance. Bursts come at random, so the balance varies by this much.
constexpr double Slack = 4;

void Pacer::earn(double Ran) {
  double Most = std::max(Limits.Allowance,
                         Slack * MeanCost + Limits.Most * SpendingPeriod);
  Credit = std::min(Credit + Limits.Most * Ran, Most);
}

void Pacer::spend(double Cost, size_t NewEdges) {
  Credit -= Cost;
  MeanCost += (Cost - MeanCost) / 16;
  // A burst with this many new edges has found a new phase. Interest then takes
  // some hundreds of bursts to decay, and stays at 1 if every second burst has
  // a new edge.
  constexpr double EdgesOfNewPhase = 50, Fading = 0.99;
  Interest = std::min(1.0, Interest * Fading + NewEdges / EdgesOfNewPhase);
}

bool Pacer::isInDebt() const { return Credit < -Slack * MeanCost; }

double Pacer::interval() const {
  double Affordable =
      std::max(Limits.Most + Credit / SpendingPeriod, Limits.Least / 2);
  double Wanted = Limits.Least == Limits.Most
                      ? Affordable
                      : std::max(Limits.Least, Interest * Affordable);
  return MeanCost / std::min(Wanted, Affordable);
}
