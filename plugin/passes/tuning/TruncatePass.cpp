//===- TruncatePass.cpp - Makes integers of long doubles ------------------===//

#include "plugin/passes/tuning/TruncatePass.h"
#include "plugin/analysis/Hotness.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

#define DEBUG_TYPE "linktune-truncate"

ALWAYS_ENABLED_STATISTIC(NumConversions, "Number of conversions rewritten");

static constexpr unsigned HotPercent = 99;

/// Tests whether \p X is zero, or normal and under 2^30 in magnitude. Below its
/// sign, a long double has 15 bits of exponent and then an explicit leading
/// bit, which is set in every normal number.
static Value *isSmallAndNormal(IRBuilder<> &Builder, Value *X) {
  constexpr unsigned Bias = 16383, MaxExponent = Bias + 29;
  Value *Bits = Builder.CreateBitCast(X, Builder.getIntNTy(80));
  Value *Digits = Builder.CreateTrunc(Bits, Builder.getInt64Ty());
  Value *Exponent = Builder.CreateAnd(
      Builder.CreateTrunc(Builder.CreateLShr(Bits, 64), Builder.getInt16Ty()),
      0x7fff);
  Value *IsWellFormed = Builder.CreateSelect(Builder.CreateIsNull(Exponent),
                                             Builder.CreateIsNull(Digits),
                                             Builder.CreateIsNeg(Digits));
  return Builder.CreateAnd(
      IsWellFormed,
      Builder.CreateICmpULE(Exponent, Builder.getInt16(MaxExponent)));
}

static void truncateInAnyMode(Instruction &Conversion) {
  IRBuilder<> Builder(&Conversion);
  Value *X = Builder.CreateFreeze(Conversion.getOperand(0));
  Instruction *Quick = nullptr, *Slow = nullptr;
  SplitBlockAndInsertIfThenElse(
      isSmallAndNormal(Builder, X), &Conversion, &Quick, &Slow,
      MDBuilder(X->getContext()).createLikelyBranchWeights());
  Builder.SetInsertPoint(&Conversion);
  PHINode *Result = Builder.CreatePHI(Conversion.getType(), 2);
  Conversion.replaceAllUsesWith(Result);
  Conversion.moveBefore(*Slow->getParent(), Slow->getIterator());
  Result->addIncoming(&Conversion, Slow->getParent());

  Builder.SetInsertPoint(Quick);
  Builder.SetCurrentDebugLocation(Conversion.getDebugLoc());
  Value *Rounded = Builder.CreateIntrinsic(
      Intrinsic::lrint, {Conversion.getType(), X->getType()}, {X});
  Value *Carried = Builder.CreateFCmpOGT(
      Builder.CreateUnaryIntrinsic(Intrinsic::fabs,
                                   Builder.CreateSIToFP(Rounded, X->getType())),
      Builder.CreateUnaryIntrinsic(Intrinsic::fabs, X));
  Value *Sign = Builder.CreateOr(Builder.CreateAShr(Rounded, 31), 1);
  Result->addIncoming(
      Builder.CreateSelect(Carried, Builder.CreateSub(Rounded, Sign), Rounded),
      Quick->getParent());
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
    if (wantsRemarks(F.getContext(), pass::Truncate))
      emitRemark(OptimizationRemark(pass::Truncate, name::Truncated, &I)
                     << "made hot conversion of a long double keep the "
                        "rounding mode",
                 Heat->of(*I.getParent()));
  }
  NumConversions += Conversions.size();
  for (Instruction *Conversion : Conversions)
    truncateInAnyMode(*Conversion);
  return Conversions.empty() ? PreservedAnalyses::all()
                             : PreservedAnalyses::none();
}
