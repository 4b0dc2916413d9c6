//===- AlignPass.cpp - Starts hot code on a cache line --------------------===//

#include "plugin/passes/tuning/AlignPass.h"
#include "plugin/analysis/Hotness.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-align"

ALWAYS_ENABLED_STATISTIC(NumAligned, "Number of functions aligned");

static constexpr unsigned CacheLine = 64;
/// The padding before a loop may be executed, so a loop must be hotter.
static constexpr unsigned FunctionPercent = 95, LoopPercent = 90;
static constexpr char LoopAlignment[] = "llvm.loop.align";

PreservedAnalyses AlignPass::run(Function &F, FunctionAnalysisManager &AM) {
  std::optional<Hotness> Heat = Hotness::get(F, AM);
  auto IsHot = [&](BasicBlock &BB) {
    return Heat->isInTop(FunctionPercent, BB);
  };
  // A program may rely on the layout of a section that it names itself.
  if (!Heat || F.hasSection() || none_of(F, IsHot))
    return PreservedAnalyses::all();

  ++NumAligned;
  F.setAlignment(std::max(F.getAlign().valueOrOne(), Align(CacheLine)));
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->isInnermost() && Heat->isInTop(LoopPercent, *L->getHeader()) &&
        !findOptionMDForLoop(L, LoopAlignment))
      addStringMetadataToLoop(L, LoopAlignment, CacheLine);
  return PreservedAnalyses::all();
}
