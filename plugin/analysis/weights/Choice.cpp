//===- Choice.cpp - Selects, branches and switches alike ------------------===//

#include "plugin/analysis/weights/Choice.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace linktune;

/// The sum of weights whose odds fit no unit at hand.
static constexpr double FineTotal = 1 << 24;

Value *linktune::conditionOf(Instruction &Choice) {
  if (auto *Branch = dyn_cast<BranchInst>(&Choice))
    return Branch->getCondition();
  return Choice.getOperand(0);
}

unsigned linktune::numOutcomes(const Instruction &Choice) {
  return isa<SwitchInst>(Choice) ? Choice.getNumSuccessors() : 2;
}

Value *linktune::destination(Instruction &Choice, unsigned Outcome) {
  if (isa<SelectInst>(Choice))
    return Choice.getOperand(1 + Outcome);
  return Choice.getSuccessor(Outcome);
}

Weights::Weights(const Instruction &Choice) {
  const MDNode *MD = getBranchWeightMDNode(Choice);
  if (MD && getNumBranchWeights(*MD) == numOutcomes(Choice))
    Node = MD;
}

SmallVector<uint32_t, 2> Weights::values() const {
  SmallVector<uint32_t, 2> Values;
  extractBranchWeights(Node, Values);
  return Values;
}

static double sum(ArrayRef<uint32_t> Values) {
  return std::accumulate(Values.begin(), Values.end(), 0.0);
}

Chances Weights::odds() const {
  SmallVector<uint32_t, 2> Values = values();
  Chances Odds;
  if (double Total = sum(Values))
    for (uint32_t Value : Values)
      Odds.push_back(Value / Total);
  return Odds;
}

bool Weights::areCopyOf(const Weights &Other) const {
  return Node == Other.Node || equal(values(), reverse(Other.values()));
}

static bool isExact(const Chances &Odds, double Total) {
  return Total > 0 && all_of(Odds, [&](double Chance) {
           double Weight = Chance * Total;
           return Weight <= UINT32_MAX &&
                  std::abs(Weight - std::round(Weight)) < 1e-6 + Total * 1e-11;
         });
}

void Weights::set(Instruction &Choice, const Chances &Odds,
                  ArrayRef<Weights> Sources) {
  const Weights *Unit = find_if(Sources, [&](const Weights &Source) {
    return isExact(Odds, sum(Source.values()));
  });
  double Total = Unit == Sources.end() ? FineTotal : sum(Unit->values());
  SmallVector<uint32_t, 2> Values;
  for (double Chance : Odds)
    Values.push_back(std::llround(Chance * Total));
  bool Expected = all_of(Sources, [](const Weights &Source) {
    return hasBranchWeightOrigin(Source.Node);
  });
  setBranchWeights(Choice, Values, Expected);
}
