//===- Choice.cpp - Selects, branches and switches alike ------------------===//

#include "plugin/analysis/weights/Choice.h"
#include "llvm/IR/ProfDataUtils.h"
#include <numeric>

using namespace llvm;
using namespace linktune;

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

double Weights::total() const { return sum(values()); }

bool Weights::areHints() const { return hasBranchWeightOrigin(Node); }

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
