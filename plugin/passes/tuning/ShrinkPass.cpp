//===- ShrinkPass.cpp - Generates cold functions for size -----------------===//

#include "plugin/passes/tuning/ShrinkPass.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-shrink"

ALWAYS_ENABLED_STATISTIC(NumShrunk, "Number of functions generated for size");

static constexpr unsigned UsualAlignment = 16;

PreservedAnalyses ShrinkPass::run(Function &F, FunctionAnalysisManager &AM) {
  const ProfileSummaryInfo *PSI =
      AM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  if (!PSI || F.hasOptNone() || F.hasOptSize() || F.hasSection() ||
      F.hasFnAttribute(Attribute::Hot) || !PSI->isFunctionEntryCold(&F))
    return PreservedAnalyses::all();
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  if (!BackEdges.empty())
    return PreservedAnalyses::all();

  ++NumShrunk;
  F.addFnAttr(Attribute::OptimizeForSize);
  // Some programs keep flags in the low bits of a pointer to a function.
  if (!F.hasLocalLinkage() || F.hasAddressTaken())
    F.setAlignment(std::max(F.getAlign().valueOrOne(), Align(UsualAlignment)));
  return PreservedAnalyses::all();
}
