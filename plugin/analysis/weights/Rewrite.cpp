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

Rewrite::Rewrite(Snapshot &Before, const Snapshot &After) : Before(Before) {
  for (auto [Now, Fact] : After.changes()) {
    bool IsRetested = Fact && !Fact->Condition.isSameAs(Now->Condition);
    if (IsRetested)
      Retested.insert(Fact);
    if (!Fact || IsRetested || Fact->Weight != Now->Weight ||
        Fact->wasBypassed() ||
        (Fact->Weight && Fact->isSelect() && Fact->hasMovedTo(*Now))) {
      Touched.push_back(Now);
      Own[Now] = Fact;
    }
  }
}

bool Rewrite::isConsumed(const Site &Fact) const {
  const Instruction *I = Fact.instruction();
  return !I || Retested.contains(&Fact) ||
         (Fact.isSelect() && !I->hasNUsesOrMore(Fact.NumUses));
}

/// The value that has replaced a select, or the block of a terminator.
static const Value *placeOf(const Site &S) {
  return S.isSelect() ? static_cast<Value *>(S.Replacement) : S.block();
}

void Rewrite::indexPlaces() {
  if (std::exchange(PlacesIndexed, true))
    return;
  At.reserve(Before.sites().size());
  LeadingTo.reserve(2 * Before.sites().size());
  for (const Site &Fact : make_pointee_range(Before.sites())) {
    At[Fact.isSelect() ? Fact.SelfWas : Fact.BlockWas] = &Fact;
    if (Fact.isSelect())
      continue;
    for (const Site::Destination &To : Fact.Destinations) {
      auto [It, IsFirst] = LeadingTo.try_emplace(To.Was, &Fact);
      if (It->second != &Fact)
        It->second = nullptr;
    }
  }
  for (const Site &Fact : Before.outdated()) {
    if (Fact.instruction())
      continue;
    ReplacedBy[placeOf(Fact)].push_back(&Fact);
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
  // Of several terminators whose blocks became one, the first is kept.
  ArrayRef<const Site *> Facts = replacedBy(Now);
  return Facts.empty() ? nullptr : Facts.front();
}

ArrayRef<const Site *> Rewrite::replacedBy(const Site &Now) {
  indexPlaces();
  auto It = ReplacedBy.find(placeOf(Now));
  return It == ReplacedBy.end() ? ArrayRef<const Site *>() : It->second;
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
  forEachTest(S.Condition, [&](const Test &T) {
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
  SmallPtrSet<const Value *, 16> Tested;
  for (const Site *Now : Touched)
    forEachTest(Now->Condition, [&](const Test &T) { Tested.insert(T.Left); });
  for (Site &Fact : Before.outdated())
    Fact.Condition.update();
  for (const Site *Fact : Before.sites()) {
    bool IsRelevant = false;
    forEachTest(Fact->Condition, [&](const Test &T) {
      IsRelevant |= Tested.contains(T.Left) || Tested.contains(T.Right);
    });
    if (IsRelevant)
      forEachTopic(*Fact, [&](Topic T) {
        Add(ByTopic[{T, nullptr}], *Fact);
        if (Fact->block())
          Add(ByTopic[{T, Fact->block()}], *Fact);
      });
  }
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
  // A branch in another block that still has a real condition cannot be the
  // source.
  if (!Consumed || (I && !Fact.isSelect() && !isa<Constant>(conditionOf(*I))))
    return std::nullopt;
  if (!Fact.block() || Fact.block()->getParent() != Before.function())
    return Elsewhere;

  if (!Dominators)
    Dominators.emplace(*Before.function());
  const DomTreeNode *There = Dominators->getNode(Fact.block());
  const DomTreeNode *Here = Dominators->getNode(Now.block());
  if (!There || !Here)
    return Elsewhere;
  // Below a branch, its own odds no longer hold.
  if (Dominators->dominates(There, Here))
    return Fact.isSelect() ? std::optional(Dominating + Here->getLevel() -
                                           There->getLevel())
                           : std::nullopt;
  // Passes hoist code, and move it through a phi, but never move it to the
  // other arm of a branch.
  if (Dominators->dominates(Here, There) ||
      Fact.block()->getSingleSuccessor() == Now.block() ||
      Now.block()->getSingleSuccessor() == Fact.block())
    return Elsewhere;
  return std::nullopt;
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
      Found.insert(partition_point(Found,
                                   [&](const Relative &R) {
                                     return R.Distance <= *Distance;
                                   }),
                   {Fact, *Distance});
  return Found;
}
