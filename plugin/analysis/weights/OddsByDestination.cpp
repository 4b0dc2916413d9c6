//===- OddsByDestination.cpp - Odds from where a choice leads -------------===//

#include "plugin/analysis/weights/OddsByDestination.h"
#include "plugin/analysis/weights/Worlds.h"

using namespace llvm;
using namespace linktune;

/// The most old choices that are followed for one new choice.
static constexpr unsigned MaxAbsorbed = 16;

namespace {
/// Follows the flow through the old choices to the two outcomes of a new one.
struct Tracer {
  void pour(const Site &Fact, double Flow, bool Guessing);
  std::optional<unsigned> outcomeAt(const Value *Destination) const;
  bool hasAbsorbed(const Site &Inner) const;
  bool canPlaceAstray() const;

  Rewrite &Pass;
  const Site &Now;
  std::optional<double> Arrived[2] = {};
  std::optional<double> Astray = {};
  /// The flow that passed a choice without weights.
  double Guessed = 0;
  bool PassedSwitch = false;
  SmallVector<Weights, 2> Sources = {};
  unsigned NumAbsorbed = 0, NumTests = 0;
  SmallPtrSet<const void *, 2> Unrecognised = {};
};
} // namespace

std::optional<unsigned> Tracer::outcomeAt(const Value *Destination) const {
  for (auto [Outcome, To] : enumerate(Now.Destinations))
    if (To.Now == Destination)
      return Outcome;
  return std::nullopt;
}

bool Tracer::hasAbsorbed(const Site &Inner) const {
  if (Inner.isSelect())
    return !outcomeAt(Inner.Replacement) && Pass.isConsumed(Inner);
  return !Inner.instruction() &&
         (!Inner.block() || Inner.block() == Now.block());
}

static unsigned numTests(const Site &S) {
  unsigned Count = 0;
  forEachTest(S.Condition, [&](const Test &) { ++Count; });
  return Count;
}

/// Whether all the flow to unrecognised destinations can be assigned to the
/// outcome that no other flow reached.
bool Tracer::canPlaceAstray() const {
  // The cases of a switch that became a table share their blocks with others.
  if (!Arrived[0] == !Arrived[1] || !Astray || PassedSwitch)
    return false;
  // A test that came out of an arm, as from `sext i1`, divides that arm's flow.
  return numTests(Now) <= NumTests &&
         (!Now.isSelect() || Unrecognised.size() == 1);
}

void Tracer::pour(const Site &Fact, double Flow, bool Guessing) {
  PassedSwitch |= Fact.isSwitch();
  NumTests += numTests(Fact);
  Chances Odds = Fact.Weight.odds();
  if (!Odds.empty()) {
    Sources.push_back(Fact.Weight);
  } else {
    Odds.assign(Fact.Destinations.size(), 1.0 / Fact.Destinations.size());
    if (!std::exchange(Guessing, true))
      Guessed += Flow;
  }
  for (auto [To, Chance] : zip(Fact.Destinations, Odds)) {
    const Site *Inner = Pass.factAt(To);
    if (Inner && Inner != &Fact && hasAbsorbed(*Inner) &&
        ++NumAbsorbed <= MaxAbsorbed) {
      pour(*Inner, Flow * Chance, Guessing);
      continue;
    }
    std::optional<unsigned> Outcome = outcomeAt(To.Now);
    if (!Outcome)
      Unrecognised.insert(To.Was);
    std::optional<double> &Sum = Outcome ? Arrived[*Outcome] : Astray;
    Sum = Sum.value_or(0) + Flow * Chance;
  }
}

std::optional<TracedOdds> linktune::oddsByDestination(Rewrite &Pass,
                                                      const Site &Now) {
  const Site *Fact = Pass.predecessor(Now);
  if (!Fact || Now.isSwitch() ||
      Now.Destinations[0].Now == Now.Destinations[1].Now)
    return std::nullopt;
  Tracer T = {Pass, Now};
  T.pour(*Fact, /*Flow=*/1, /*Guessing=*/false);

  auto &[First, Second] = T.Arrived;
  TracedOdds Result;
  Result.IsCertain = First && Second && !T.Astray;
  if (!Result.IsCertain && !T.canPlaceAstray())
    return std::nullopt;
  Result.IsUnknowable = T.Guessed > NegligibleDoubt;
  if (!Result.IsUnknowable)
    Result.Odds = {First ? *First : *T.Astray, Second ? *Second : *T.Astray};
  Result.Doubt = T.Guessed;
  Result.Sources = std::move(T.Sources);
  return Result;
}
