//===- ShrinkPass.cpp - Generates cold functions for size -----------------===//

#include "plugin/passes/tuning/ShrinkPass.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-shrink"

ALWAYS_ENABLED_STATISTIC(NumShrunk, "Number of functions generated for size");

static constexpr unsigned UsualAlignment = 16;

/// Whether the code generator may save bytes by calling a library for \p I. The
/// program may have no such library, or may run this before it is relocated.
static bool mayBecomeCall(const Instruction &I) {
  constexpr unsigned AlwaysInlineBytes = 16, RegisterBits = 64;
  if (const auto *Memory = dyn_cast<MemIntrinsic>(&I)) {
    const auto *Length = dyn_cast<ConstantInt>(Memory->getLength());
    return Length && Length->getValue().ugt(AlwaysInlineBytes);
  }
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained({Intrinsic::pow, Intrinsic::powi},
                        Call->getIntrinsicID());
  return I.isIntDivRem() && I.getType()->getScalarSizeInBits() > RegisterBits;
}

PreservedAnalyses ShrinkPass::run(Function &F, FunctionAnalysisManager &AM) {
  const ProfileSummaryInfo *PSI =
      AM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  if (!PSI || F.hasOptNone() || F.hasOptSize() || F.hasSection() ||
      F.hasFnAttribute(Attribute::Hot) || !PSI->isFunctionEntryCold(&F))
    return PreservedAnalyses::all();
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  if (!BackEdges.empty() || any_of(instructions(F), mayBecomeCall))
    return PreservedAnalyses::all();

  ++NumShrunk;
  F.addFnAttr(Attribute::OptimizeForSize);
  // Some programs keep flags in the low bits of a pointer to a function.
  if (!F.hasLocalLinkage() || F.hasAddressTaken())
    F.setAlignment(std::max(F.getAlign().valueOrOne(), Align(UsualAlignment)));
  return PreservedAnalyses::all();
}
