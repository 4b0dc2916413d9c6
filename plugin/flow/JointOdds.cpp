//===- JointOdds.cpp - The odds of a choice, from others ------------------===//
//
// Iterative proportional fitting: scale the worlds to suit each known choice in
// turn, until they suit all.
//
//===----------------------------------------------------------------------===//

#include "plugin/flow/JointOdds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

static constexpr unsigned MaxSweeps = 32;
static constexpr double Converged = 1e-9;
/// Counts from samples disagree a little even where they describe one thing.
static constexpr double Tolerance = 0.05;
/// No world is scaled to zero, from which it could not come back.
static constexpr double LeastChance = 1e-12;

/// Scales the worlds in \p Among to the odds of \p Choice, keeping their sum.
/// Returns how far from those odds they were.
static double fit(MutableArrayRef<double> Mass, const KnownChoice &Choice,
                  const SmallBitVector &Among) {
  Chances Now(Choice.Odds.size());
  double Total = 0;
  for (unsigned World : Among.set_bits()) {
    Now[Choice.In[World]] += Mass[World];
    Total += Mass[World];
  }
  if (Total == 0)
    return 0;
  for (unsigned World : Among.set_bits()) {
    unsigned Outcome = Choice.In[World];
    Mass[World] *=
        std::max(Choice.Odds[Outcome], LeastChance) * Total / Now[Outcome];
  }
  double Error = 0;
  for (auto [Has, Wants] : zip(Now, Choice.Odds))
    Error = std::max(Error, std::abs(Has / Total - Wants));
  return Error;
}

/// The mass of the worlds in which the known choices leave \p Asked open.
static double doubt(ArrayRef<KnownChoice> Known, const Outcomes &Asked,
                    ArrayRef<double> Mass) {
  // Worlds that no known choice tells apart share a class, named by the first.
  Outcomes Class(Asked.size());
  for (const KnownChoice &Choice : Known) {
    SmallDenseMap<std::pair<unsigned, unsigned>, unsigned, 16> First;
    for (auto [World, C] : enumerate(Class))
      C = First.try_emplace({C, Choice.In[World]}, World).first->second;
  }
  SmallBitVector Mixed(Asked.size());
  for (auto [World, C] : enumerate(Class))
    if (Asked[World] != Asked[C])
      Mixed.set(C);
  double Sum = 0;
  for (auto [World, C] : enumerate(Class))
    Sum += Mixed[C] ? Mass[World] : 0;
  return Sum;
}

Deduction linktune::deduceOdds(ArrayRef<KnownChoice> Known,
                               const Outcomes &Asked, unsigned NumOutcomes) {
  SmallVector<double, 8> Mass(Asked.size(), 1.0 / Asked.size());
  SmallBitVector Everywhere(Asked.size(), true);
  for (const KnownChoice &Choice : Known)
    fit(Mass, Choice, Everywhere);

  double Error = 1;
  for (unsigned Sweep = 0; Sweep < MaxSweeps && Error > Converged; ++Sweep) {
    Error = 0;
    for (const KnownChoice &Choice : Known)
      Error = std::max(Error, fit(Mass, Choice, Choice.Reached));
  }
  if (Error > Tolerance)
    return {Deduction::Contradictory};

  double Total = 0;
  Chances Odds(NumOutcomes);
  for (auto [Outcome, M] : zip(Asked, Mass)) {
    Odds[Outcome] += M;
    Total += M;
  }
  double Doubt = doubt(Known, Asked, Mass) / Total;
  if (Doubt > NegligibleDoubt)
    return {Deduction::Open};
  for (double &Chance : Odds)
    Chance /= Total;
  return {Deduction::Settled, std::move(Odds), Doubt};
}
