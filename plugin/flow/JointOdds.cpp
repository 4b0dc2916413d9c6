//===- JointOdds.cpp - The odds of a choice, from others ------------------===//

#include "plugin/flow/JointOdds.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace linktune;

static constexpr unsigned MaxSweeps = 32;
static constexpr double Converged = 1e-9;
/// How far the fit may miss known odds before they count as contradictory.
/// Sampled counts of the same condition always differ a little.
static constexpr double Tolerance = 0.05;
/// No world is scaled to zero, from which it could not come back.
static constexpr double LeastChance = 1e-12;

/// The mass of each outcome of \p Choice in the worlds of \p Among.
static Chances tally(ArrayRef<double> Mass, const KnownChoice &Choice,
                     const SmallBitVector &Among) {
  Chances Sums(Choice.Odds.size());
  for (unsigned World : Among.set_bits())
    Sums[Choice.In[World]] += Mass[World];
  return Sums;
}

static double sum(ArrayRef<double> Values) {
  return std::accumulate(Values.begin(), Values.end(), 0.0);
}

/// Scales the worlds in \p Among so that \p Choice has \p Odds there, keeping
/// their sum. Returns how far from those odds they were.
static double fit(MutableArrayRef<double> Mass, const KnownChoice &Choice,
                  const Chances &Odds, const SmallBitVector &Among) {
  Chances Now = tally(Mass, Choice, Among);
  double Total = sum(Now);
  if (Total == 0)
    return 0;
  for (unsigned World : Among.set_bits()) {
    unsigned Outcome = Choice.In[World];
    if (Now[Outcome] > 0)
      Mass[World] *=
          std::max(Odds[Outcome], LeastChance) * Total / Now[Outcome];
  }
  double Error = 0;
  for (auto [Has, Wants] : zip(Now, Odds))
    Error = std::max(Error, std::abs(Has / Total - Wants));
  return Error;
}

/// Fits \p Mass to all of \p Known, starting from the \p Usual odds of each in
/// every world. Returns whether that can be done.
static bool fitAll(MutableArrayRef<double> Mass, ArrayRef<KnownChoice> Known,
                   ArrayRef<Chances> Usual) {
  std::fill(Mass.begin(), Mass.end(), 1.0 / Mass.size());
  SmallBitVector Everywhere(Mass.size(), true);
  for (auto [Choice, Odds] : zip(Known, Usual))
    fit(Mass, Choice, Odds, Everywhere);

  double Error = 1;
  for (unsigned Sweep = 0; Sweep < MaxSweeps && Error > Converged; ++Sweep) {
    Error = 0;
    for (const KnownChoice &Choice : Known)
      Error = std::max(Error, fit(Mass, Choice, Choice.Odds, Choice.Reached));
  }
  return Error <= Tolerance;
}

/// If one condition has known odds in several places, which together do not
/// cover every world, sets its \p Usual odds to the combined odds of those
/// places. Returns whether there was such a condition.
static bool poolPlaces(ArrayRef<double> Mass, ArrayRef<KnownChoice> Known,
                       MutableArrayRef<Chances> Usual) {
  bool Pooled = false;
  for (auto [Choice, Odds] : zip(Known, Usual)) {
    SmallBitVector Places = Choice.Reached;
    if (Places.all())
      continue;
    for (const KnownChoice &Other : Known)
      if (Other.In == Choice.In)
        Places |= Other.Reached;
    Chances Sums = tally(Mass, Choice, Places);
    double Total = sum(Sums);
    if (Places == Choice.Reached || Places.all() || Total == 0)
      continue;
    for (auto [Chance, Sum] : zip(Odds, Sums))
      Chance = Sum / Total;
    Pooled = true;
  }
  return Pooled;
}

/// The mass of the worlds in which the outcomes of the known choices do not
/// determine that of \p Asked.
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
  SmallVector<double, 8> Mass(Asked.size());
  SmallVector<Chances, 4> Usual;
  for (const KnownChoice &Choice : Known)
    Usual.push_back(Choice.Odds);
  if (!fitAll(Mass, Known, Usual) ||
      (poolPlaces(Mass, Known, Usual) && !fitAll(Mass, Known, Usual)))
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
