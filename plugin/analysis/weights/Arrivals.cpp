//===- Arrivals.cpp - Branches that some predecessors decide --------------===//

#include "plugin/analysis/weights/Arrivals.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace linktune;

static constexpr unsigned MaxAncestors = 8, MaxWidth = 16;
/// If the other predecessors have less than this share of the flow, the weights
/// are too coarse to give their odds.
static constexpr double LeastRest = 0.001;

/// For blocks above an edge, nearest first, the chance of getting from there
/// to it.
using Ancestry = SmallMapVector<const BasicBlock *, double, MaxAncestors>;

static Ancestry ancestryOf(const BasicBlock *From, const BasicBlock *To) {
  Ancestry Found;
  for (double Chance = 1; From && Found.size() < MaxAncestors;
       To = From, From = From->getUniquePredecessor()) {
    if (const Instruction &Exit = *From->getTerminator(); isChoice(Exit)) {
      if (numOutcomes(Exit) > MaxWidth)
        break;
      Chances Odds = Weights(Exit).odds();
      if (Odds.empty())
        break;
      double Step = 0;
      for (auto [Next, Share] : zip(successors(From), Odds))
        Step += Next == To ? Share : 0;
      Chance *= Step;
    }
    if (!Found.insert({From, Chance}).second)
      break;
  }
  return Found;
}

static PHINode *partlyConstantCondition(Instruction &Choice) {
  auto *Phi = isa<BranchInst>(Choice) ? dyn_cast<PHINode>(conditionOf(Choice))
                                      : nullptr;
  return Phi && Phi->getParent() == Choice.getParent() &&
                 any_of(Phi->incoming_values(), IsaPred<ConstantInt>)
             ? Phi
             : nullptr;
}

std::unique_ptr<Arrivals> Arrivals::of(Instruction &Choice) {
  PHINode *Phi = partlyConstantCondition(Choice);
  if (!Phi || Phi->getNumIncomingValues() > MaxWidth)
    return nullptr;
  Chances Odds = Weights(Choice).odds();
  SmallMapVector<BasicBlock *, Ancestry, 2> Ways;
  for (BasicBlock *From : Phi->blocks())
    Ways[From] = ancestryOf(From, Phi->getParent());
  const Ancestry &First = Ways.front().second;
  const auto *Common = find_if(First, [&](const auto &Entry) {
    return all_of(Ways, [&](auto &W) { return W.second.count(Entry.first); });
  });
  if (Odds.empty() || Common == First.end())
    return nullptr;

  auto Found = std::make_unique<Arrivals>();
  double Total = 0, Rest = 0, KnownTrue = 0;
  for (const auto &[From, Above] : Ways) {
    double Flow = Above.lookup(Common->first);
    Total += Flow;
    auto *Known = dyn_cast<ConstantInt>(Phi->getIncomingValueForBlock(From));
    if (!Known) {
      Rest += Flow;
      continue;
    }
    KnownTrue += Known->isOne() ? Flow : 0;
    Found->Deciding.emplace_back(From);
  }
  // Sampled weights may be inconsistent, in which case nothing can be derived.
  double True = Odds[0] * Total - KnownTrue;
  if (Rest <= LeastRest * Total || True < -LeastRest * Total ||
      True > Rest + LeastRest * Total)
    return nullptr;
  True = std::clamp(True / Rest, 0.0, 1.0);
  Found->OddsOfRest = {True, 1 - True};
  return Found;
}

bool Arrivals::haveLeft(Instruction &Choice) const {
  return !partlyConstantCondition(Choice) &&
         all_of(Deciding, [&](Value *Handle) {
           auto *From = dyn_cast_or_null<BasicBlock>(Handle);
           return From && From != Choice.getParent() &&
                  !is_contained(successors(From), Choice.getParent());
         });
}
