//===- Bypass.cpp - Builds fast paths before a call -----------------------===//

#include "plugin/passes/runtime/Bypass.h"
#include "plugin/passes/WriteCounts.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace linktune;

Bypass::Bypass(CallInst &Call, bool IsGuess)
    : Call(Call), IsGuess(IsGuess), Builder(&Call) {
  // Keep the debug records that follow the call in the block where the paths
  // join, since they apply to the fast paths too.
  BasicBlock::iterator Next = std::next(Call.getIterator());
  Next.setHeadBit(true);
  After = Call.getParent()->splitBasicBlock(Next);
  if (Call.getType()->isVoidTy())
    return;
  Result = PHINode::Create(Call.getType(), 3, "", After->begin());
  Call.replaceAllUsesWith(Result);
  Result->addIncoming(&Call, Call.getParent());
}

IRBuilder<> &Bypass::beforeCall() {
  Builder.SetInsertPoint(&Call);
  return Builder;
}

IRBuilder<> &Bypass::when(Value *Test, double Chance) {
  BasicBlock *Head = Call.getParent(), *Slow = Head->splitBasicBlock(&Call);
  BasicBlock *Fast =
      BasicBlock::Create(Call.getContext(), "fast", Head->getParent(), Slow);
  Head->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Head);
  uint32_t Taken = Chance * 1000;
  MDNode *Weights =
      MDBuilder(Call.getContext()).createBranchWeights(Taken + 1, 1001 - Taken);
  setEstimated(*Builder.CreateCondBr(Test, Fast, Slow, Weights), IsGuess);
  Builder.SetInsertPoint(Fast);
  Builder.SetInsertPoint(Builder.CreateBr(After));
  return Builder;
}
