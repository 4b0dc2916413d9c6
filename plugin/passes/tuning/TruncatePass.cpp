//===- TruncatePass.cpp - Makes integers of long doubles ------------------===//

#include "plugin/passes/tuning/TruncatePass.h"
#include "plugin/analysis/Hotness.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace linktune;

static constexpr char PassName[] = "linktune-truncate";
static constexpr unsigned HotPercent = 99;

static void truncateAsDouble(Instruction &Conversion) {
  Value *X = Conversion.getOperand(0);
  IRBuilder<> Builder(&Conversion);
  // Unlike fptosi, this is defined where the double is just out of range.
  Value *Narrow = Builder.CreateInsertElement(
      Constant::getNullValue(FixedVectorType::get(Builder.getDoubleTy(), 2)),
      Builder.CreateFPTrunc(X, Builder.getDoubleTy()), uint64_t(0));
  Value *Quick =
      Builder.CreateIntrinsic(Intrinsic::x86_sse2_cvttsd2si, {}, {Narrow});
  Value *Whole = Builder.CreateUnaryIntrinsic(
      Intrinsic::fabs, Builder.CreateSIToFP(Quick, X->getType()));
  Value *Size = Builder.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Carried = Builder.CreateFreeze(Builder.CreateFCmpOGT(Whole, Size));

  BasicBlock *Head = Conversion.getParent();
  Instruction *Slow = SplitBlockAndInsertIfThen(
      Carried, &Conversion, /*Unreachable=*/false,
      MDBuilder(X->getContext()).createUnlikelyBranchWeights());
  Builder.SetInsertPoint(&Conversion);
  PHINode *Result = Builder.CreatePHI(Conversion.getType(), 2);
  Conversion.replaceAllUsesWith(Result);
  Conversion.moveBefore(*Slow->getParent(), Slow->getIterator());
  Result->addIncoming(Quick, Head);
  Result->addIncoming(&Conversion, Slow->getParent());
}

/// SSE3 gave the x87 an instruction that truncates in any mode.
static bool hasOnlySSE2(const Function &F) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return Features.contains("+sse2") && !Features.contains("+sse3");
}

PreservedAnalyses TruncatePass::run(Function &F, FunctionAnalysisManager &AM) {
  std::optional<Hotness> Heat = Hotness::get(F, AM);
  if (!Heat || !hasOnlySSE2(F))
    return PreservedAnalyses::all();

  SmallVector<Instruction *> Conversions;
  for (Instruction &I : instructions(F)) {
    if (!isa<FPToSIInst>(I) || !I.getType()->isIntegerTy(32) ||
        !I.getOperand(0)->getType()->isX86_FP80Ty() ||
        !Heat->isInTop(HotPercent, *I.getParent()))
      continue;
    Conversions.push_back(&I);
    if (wantsRemarks(F.getContext(), PassName))
      emitRemark(OptimizationRemark(PassName, "Truncated", &I)
                     << "made hot conversion of a long double keep the "
                        "rounding mode",
                 Heat->of(*I.getParent()));
  }
  for (Instruction *Conversion : Conversions)
    truncateAsDouble(*Conversion);
  return Conversions.empty() ? PreservedAnalyses::all()
                             : PreservedAnalyses::none();
}
