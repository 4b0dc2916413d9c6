//===- Rewrite.cpp - What one pass did to a function's choices ------------===//

#include "plugin/analysis/weights/Rewrite.h"
#include "plugin/analysis/weights/Worlds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;
using namespace linktune;

/// Of a topic with more facts than this, only those in a site's block are read.
static constexpr unsigned MaxFactsPerTopic = 64;

namespace {
enum Distance : unsigned {
  SameInstruction,
  SameSource,
  ConsumedInBlock,
  InBlock,
  /// Plus the number of dominators in between.
  Dominating,
  Elsewhere = ~0U
};
} // namespace

bool Rewrite::Relative::isInPlace() const { return Distance < Dominating; }

Rewrite::Rewrite(Snapshot &Before, Snapshot &After) : Before(Before) {
  Own.reserve(Before.sites().size());
  for (const Site &Fact : Before.sites())
    if (const Instruction *I = Fact.instruction())
      Own[I] = &Fact;

  for (Site &Now : After.sites()) {
    const Site *Fact = own(Now);
    if (Fact && !Fact->Condition->isSameAs(*Now.Condition))
      Retested.insert(Fact);
    if (!Fact || Retested.contains(Fact) || Fact->Weight != Now.Weight ||
        (Fact->Weight && Fact->isSelect() && hasMoved(*Fact, Now)))
      Touched.push_back(&Now);
  }
}

bool Rewrite::isConsumed(const Site &Fact) const {
  const Instruction *I = Fact.instruction();
  return !I || Retested.contains(&Fact) ||
         (Fact.isSelect() && !I->hasNUsesOrMore(Fact.NumUses));
}

void Rewrite::indexPlaces() {
  if (std::exchange(PlacesIndexed, true))
    return;
  for (const Site &Fact : Before.sites()) {
    At[Fact.isSelect() ? Fact.SelfWas : Fact.BlockWas] = &Fact;
    if (Fact.isSelect())
      continue;
    for (const Site::Destination &To : Fact.Destinations) {
      auto [It, IsFirst] = LeadingTo.try_emplace(To.Was, &Fact);
      if (It->second != &Fact)
        It->second = nullptr;
    }
  }
  // Of several terminators whose blocks became one, the first is kept.
  for (const Site &Fact : Before.sites()) {
    if (Fact.instruction())
      continue;
    ReplacedBy.try_emplace(Fact.isSelect() ? Fact.Replacement : Fact.Block,
                           &Fact);
    if (Fact.Location && Fact.Location->getLine())
      DeletedAt.try_emplace(Fact.Location, &Fact);
  }
}

const Site *Rewrite::factAt(const Site::Destination &To) {
  indexPlaces();
  return At.lookup(To.Was);
}

const Site *Rewrite::parent(const Site &Fact) {
  indexPlaces();
  return Fact.HasOneWayIn ? LeadingTo.lookup(Fact.BlockWas) : nullptr;
}

const Site *Rewrite::predecessor(const Site &Now) {
  if (const Site *Fact = own(Now))
    return Fact;
  indexPlaces();
  return ReplacedBy.lookup(Now.isSelect() ? Now.Replacement : Now.Block);
}

const Site *Rewrite::origin(const Site &Now) {
  if (const Site *Fact = own(Now))
    return Fact;
  for (auto [Fact, Distance] : relatives(Now))
    if (Distance == SameSource || isConsumed(*Fact))
      return Fact;
  if (const Site *Fact = predecessor(Now))
    return Fact;
  return DeletedAt.lookup(Now.Location);
}

void Rewrite::forEachTopic(const Site &S, function_ref<void(Topic)> Visit) {
  forEachTest(*S.Condition, [&](const Test &T) {
    const void *Left = T.Left, *Right = T.Right;
    if (T.isOrphan())
      return;
    if (T.isRelation())
      Visit({std::min(Left, Right, std::less()),
             std::max(Left, Right, std::less()), 0});
    for (const ConstantRange &Range : T.Ranges)
      for (const APInt &Bound : {Range.getLower(), Range.getUpper()})
        Visit({Left, nullptr, *Bound.getRawData()});
  });
}

void Rewrite::indexTopics() {
  if (std::exchange(TopicsIndexed, true))
    return;
  auto Add = [](FactList &List, const Site &Fact) {
    if (List.size() <= MaxFactsPerTopic &&
        (List.empty() || List.back() != &Fact))
      List.push_back(&Fact);
  };
  for (const Site &Fact : Before.sites())
    forEachTopic(Fact, [&](Topic T) {
      Add(ByTopic[{T, nullptr}], Fact);
      if (Fact.block())
        Add(ByTopic[{T, Fact.block()}], Fact);
    });
}

std::optional<unsigned> Rewrite::distance(const Site &Fact, const Site &Now) {
  if (&Fact == own(Now))
    return SameInstruction;
  bool Consumed = isConsumed(Fact);
  Instruction *I = Fact.instruction();
  bool SamePlace =
      Fact.block() == Now.block() || (I && I->getParent() == Now.block());
  // The copies that unrolling or a macro makes share their source location.
  if (Fact.Location && Fact.Location == Now.Location &&
      Fact.Location->getLine() && (SamePlace || !Now.Weight))
    return SameSource;
  if (SamePlace)
    return Consumed ? ConsumedInBlock : InBlock;
  // A branch that still decides something elsewhere has not moved here.
  if (!Consumed || (I && !Fact.isSelect() && !isa<Constant>(conditionOf(*I))))
    return std::nullopt;
  if (!Fact.block() || Fact.block()->getParent() != Before.function())
    return Elsewhere;

  if (!Dominators)
    Dominators.emplace(*Before.function());
  const DomTreeNode *Above = Dominators->getNode(Fact.block());
  const DomTreeNode *Here = Dominators->getNode(Now.block());
  if (!Above || !Here || !Dominators->dominates(Above, Here))
    return Elsewhere;
  // Below a branch, its own odds no longer hold.
  if (!Fact.isSelect())
    return std::nullopt;
  return Dominating + Here->getLevel() - Above->getLevel();
}

SmallVector<Rewrite::Relative, 4> Rewrite::relatives(const Site &Now) {
  indexTopics();
  SmallSetVector<const Site *, 8> Facts;
  if (const Site *Fact = own(Now))
    Facts.insert(Fact);
  forEachTopic(Now, [&](Topic T) {
    auto It = ByTopic.find({T, nullptr});
    if (It != ByTopic.end() && It->second.size() > MaxFactsPerTopic)
      It = ByTopic.find({T, Now.block()});
    if (It != ByTopic.end())
      Facts.insert(It->second.begin(), It->second.end());
  });

  SmallVector<Relative, 4> Found;
  for (const Site *Fact : Facts)
    if (std::optional<unsigned> Distance = distance(*Fact, Now))
      Found.push_back({Fact, *Distance});
  // Facts lie in one array, in the order of the function.
  sort(Found, [](const Relative &A, const Relative &B) {
    return std::tie(A.Distance, A.Fact) < std::tie(B.Distance, B.Fact);
  });
  return Found;
}
