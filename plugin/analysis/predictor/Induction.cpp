//===- Induction.cpp - Counters, and the loops that they end --------------===//

#include "plugin/analysis/predictor/Induction.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace linktune;

/// The value to which \p V adds a constant, if that is what it does.
static const Value *steppedFrom(const Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  bool Adds =
      I && (I->getOpcode() == Instruction::Add || isa<GetElementPtrInst>(I));
  return Adds && I->getNumOperands() == 2 && isa<ConstantInt>(I->getOperand(1))
             ? I->getOperand(0)
             : nullptr;
}

std::optional<Counter> linktune::findCounter(const Value *V,
                                             const ControlFlow &CFG) {
  const Value *Base = steppedFrom(V);
  auto *Phi = dyn_cast<PHINode>(Base ? Base : V);
  if (!Phi || Phi->getNumIncomingValues() != 2)
    return std::nullopt;
  unsigned Header = CFG.node(Phi->getParent());
  if (!CFG.loops().isHeader(Header))
    return std::nullopt;
  for (unsigned Back : {0, 1}) {
    const Value *Next = Phi->getIncomingValue(Back);
    if (steppedFrom(Next) == Phi && (V == Phi || V == Next) &&
        CFG.loops().contains(Header, CFG.node(Phi->getIncomingBlock(Back))))
      return Counter{Phi, Phi->getIncomingValue(1 - Back),
                     cast<Instruction>(Next)};
  }
  return std::nullopt;
}

/// How many of First, First + Step... are tested until one is outside \p Stay.
static std::optional<double> countTests(const APInt &First, const APInt &Step,
                                        const ConstantRange &Stay) {
  if (!Stay.contains(First))
    return 1;
  if (Step.isZero() || Stay.isFullSet())
    return std::nullopt;
  APInt Distance =
      Step.isNegative() ? First - Stay.getLower() + 1 : Stay.getUpper() - First;
  APInt Steps = (Distance - 1).udiv(Step.abs()) + 1;
  if (Stay.contains(First + Steps * Step))
    return std::nullopt; // It jumps over the bound.
  return Steps.roundToDouble() + 1;
}

std::optional<double> linktune::countTrips(unsigned Node,
                                           const ControlFlow &CFG) {
  const LoopForest &Loops = CFG.loops();
  unsigned True = CFG.graph().firstEdge(Node), False = True + 1;
  if (Loops.isExit(True) == Loops.isExit(False))
    return std::nullopt;
  auto *Test = dyn_cast<ICmpInst>(
      cast<BranchInst>(CFG.block(Node).getTerminator())->getCondition());
  if (!Test)
    return std::nullopt;

  bool Swapped = isa<ConstantInt>(Test->getOperand(0));
  const Value *Tested = Test->getOperand(Swapped);
  auto *Bound = dyn_cast<ConstantInt>(Test->getOperand(!Swapped));
  std::optional<Counter> Count = findCounter(Tested, CFG);
  if (!Bound || !Count || !isa<ConstantInt>(Count->Start) ||
      CFG.node(Count->Phi->getParent()) != Loops.loopOf(Node))
    return std::nullopt;

  const APInt &Step = cast<ConstantInt>(Count->Next->getOperand(1))->getValue();
  APInt First = cast<ConstantInt>(Count->Start)->getValue();
  if (Tested == Count->Next)
    First += Step;
  ConstantRange Holds = ConstantRange::makeExactICmpRegion(
      Swapped ? Test->getSwappedPredicate() : Test->getPredicate(),
      Bound->getValue());
  return countTests(First, Step, Loops.isExit(True) ? Holds.inverse() : Holds);
}
