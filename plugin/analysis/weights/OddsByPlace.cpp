//===- OddsByPlace.cpp - Odds of selects that became one ------------------===//

#include "plugin/analysis/weights/OddsByPlace.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace linktune;

/// How many branches above a select are read, and how wide a switch.
static constexpr unsigned MaxAncestors = 8, MaxWidth = 256;

/// For blocks above a fact, nearest first, the chance of getting from there to
/// it.
using Ancestry = SmallMapVector<const void *, double, MaxAncestors>;

static Ancestry ancestryOf(Rewrite &Pass, const Site &Fact) {
  Ancestry Found;
  double Chance = 1;
  for (const Site *Child = &Fact; Found.size() < MaxAncestors;) {
    const Site *Parent = Pass.parent(*Child);
    if (!Parent || Parent->Destinations.size() > MaxWidth)
      break;
    Chances Odds = Parent->Weight.odds();
    double Step = 0;
    for (auto [To, Share] : zip(Parent->Destinations, Odds))
      Step += To.Was == Child->BlockWas ? Share : 0;
    Chance *= Step;
    if (Odds.empty() || !Found.insert({Parent->BlockWas, Chance}).second)
      break;
    Child = Parent;
  }
  return Found;
}

/// How often each of \p Facts ran for one run of a branch above them all.
static Chances frequencies(Rewrite &Pass, ArrayRef<const Site *> Facts) {
  SmallVector<Ancestry, 2> All;
  for (const Site *Fact : Facts)
    All.push_back(ancestryOf(Pass, *Fact));
  for (const void *Block : make_first_range(All.front()))
    if (all_of(All, [&](const Ancestry &A) { return A.count(Block); }))
      return map_to_vector<2>(
          All, [&](const Ancestry &A) { return A.lookup(Block); });
  return {};
}

std::optional<FoundOdds> linktune::oddsByPlace(Rewrite &Pass, const Site &Now) {
  const Site *Own = Pass.own(Now);
  if (!Own || !Own->isSelect() || !Own->hasMovedTo(Now))
    return std::nullopt;
  SmallVector<const Site *, 4> Facts = {Own};
  for (const Site *Fact : Pass.replacedBy(Now)) {
    // A select that was simplified to this one, its own operand, was not merged
    // with it.
    bool UsedIt = any_of(Fact->Destinations, [&](const Site::Destination &To) {
      return To.Now == Now.instruction();
    });
    if (!UsedIt && Fact->BlockWas != Own->BlockWas)
      Facts.push_back(Fact);
  }
  if (Facts.size() == 1)
    return std::nullopt;

  FoundOdds Result;
  double True = 0, Known = 0, Total = 0;
  Chances Frequencies = frequencies(Pass, Facts);
  for (auto [Fact, Frequency] : zip(Facts, Frequencies)) {
    Total += Frequency;
    if (Chances Odds = Fact->Weight.odds(); !Odds.empty()) {
      True += Frequency * Odds[0];
      Known += Frequency;
      Result.Sources.push_back(Fact->Weight);
    }
  }
  if (Total == 0)
    return std::nullopt;
  Result.Doubt = 1 - Known / Total;
  if (Result.Doubt <= NegligibleDoubt)
    Result.Odds = {True / Known, 1 - True / Known};
  return Result;
}
