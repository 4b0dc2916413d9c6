//===- OddsByCondition.cpp - Odds from what a choice tests ----------------===//

#include "plugin/analysis/weights/OddsByCondition.h"
#include "plugin/analysis/weights/Worlds.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace linktune;

/// The most enclosing branches that a moved fact is traced through.
static constexpr unsigned MaxLift = 4;

namespace {
/// A set of facts. Each is paired with its enclosing branch, if its odds are
/// known to depend on that.
class Evidence {
public:
  Evidence(Rewrite &Pass, const Site &Now) : Pass(Pass), Now(Now) {}

  void add(const Site &Fact, ArrayRef<Rewrite::Relative> Relatives);
  Deduction deduce() const;
  SmallVector<Weights, 2> sources() const;

private:
  void lift(const Site &Fact, unsigned Levels);
  SmallBitVector reached(const Site &Fact, const Worlds &All) const;

  Rewrite &Pass;
  const Site &Now;
  SmallMapVector<const Site *, const Site *, 4> Under;
};
} // namespace

void Evidence::lift(const Site &Fact, unsigned Levels) {
  const Site *Child = &Fact;
  for (; Levels; --Levels) {
    const Site *Parent = Pass.parent(*Child);
    if (!Parent->Weight)
      break;
    Under[Child] = Parent;
    Child = Parent;
  }
  Under.insert({Child, nullptr});
}

void Evidence::add(const Site &Fact, ArrayRef<Rewrite::Relative> Relatives) {
  unsigned Levels = 0;
  const Site *Parent = Pass.parent(Fact);
  // The pass may have merged it with a similar choice from the other side of
  // the branch.
  if (Parent && Fact.hasMovedTo(Now))
    for (auto [Twin, Distance] : Relatives) {
      const Instruction *I = Twin->instruction();
      if ((!I || I->getParent() == Now.block()) && Twin->Weight &&
          Twin->BlockWas != Fact.BlockWas && Pass.parent(*Twin) == Parent) {
        lift(*Twin, 1);
        Levels = 1;
      }
    }
  const Site *Above = Parent;
  for (unsigned Level = 1; Above && Level <= MaxLift; ++Level) {
    if (Above->block() == Now.block())
      Levels = Level;
    Above = Pass.parent(*Above);
  }
  lift(Fact, Levels);
}

SmallBitVector Evidence::reached(const Site &Fact, const Worlds &All) const {
  SmallBitVector Reached(All.size(), true);
  const Site *Child = &Fact;
  for (unsigned Level = 0; Level < MaxLift && Under.lookup(Child); ++Level) {
    const Site &Parent = *Under.lookup(Child);
    Outcomes Taken = All.outcomes(Parent.Condition, Parent.isSwitch());
    for (auto [World, Outcome] : enumerate(Taken))
      if (Parent.Destinations[Outcome].Was != Child->BlockWas)
        Reached.reset(World);
    Child = &Parent;
  }
  return Reached;
}

Deduction Evidence::deduce() const {
  SmallVector<const Formula *, 4> Formulas = {&Now.Condition};
  for (const Site *Fact : make_first_range(Under))
    Formulas.push_back(&Fact->Condition);
  std::optional<Worlds> All = Worlds::of(Formulas);
  if (!All)
    return {Deduction::Contradictory};

  // The last choice to be fitted is matched exactly, so put the nearest last.
  SmallVector<KnownChoice, 4> Known;
  for (const Site *Fact : reverse(make_first_range(Under)))
    if (Chances Odds = Fact->Weight.odds(); !Odds.empty())
      Known.push_back({All->outcomes(Fact->Condition, Fact->isSwitch()),
                       reached(*Fact, *All), std::move(Odds)});
  return deduceOdds(Known, All->outcomes(Now.Condition, Now.isSwitch()),
                    Now.Destinations.size());
}

SmallVector<Weights, 2> Evidence::sources() const {
  SmallVector<Weights, 2> Sources;
  for (const Site *Fact : make_first_range(Under))
    Sources.push_back(Fact->Weight);
  return Sources;
}

std::optional<FoundOdds> linktune::oddsByCondition(Rewrite &Pass,
                                                   const Site &Now) {
  SmallVector<Rewrite::Relative, 4> Relatives = Pass.relatives(Now);
  Evidence Facts(Pass, Now);
  bool MetUnweighted = false;
  for (ArrayRef Rest = Relatives; !Rest.empty();) {
    ArrayRef Nearest = Rest.take_while([&](const Rewrite::Relative &R) {
      return R.Distance == Rest.front().Distance;
    });
    Rest = Rest.drop_front(Nearest.size());

    bool Added = false;
    for (auto [Fact, Distance] : Nearest) {
      if (Fact->Weight)
        Facts.add(*Fact, Relatives);
      (Fact->Weight ? Added : MetUnweighted) = true;
    }
    // The site may have come from the fact that has no weights, and the odds of
    // a more distant fact need not hold there.
    if (MetUnweighted && !Nearest.front().isInPlace())
      break;
    if (!Added)
      continue;
    Deduction Result = Facts.deduce();
    if (Result.Status == Deduction::Settled)
      return FoundOdds{std::move(Result.Odds), Facts.sources(), Result.Doubt};
    if (Result.Status == Deduction::Contradictory)
      break;
  }
  return std::nullopt;
}
