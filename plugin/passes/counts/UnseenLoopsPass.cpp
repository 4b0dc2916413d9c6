//===- UnseenLoopsPass.cpp - Withholds guessed trip counts ----------------===//

#include "plugin/passes/counts/UnseenLoopsPass.h"
#include "plugin/analysis/Counts.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-unseen-loops"

ALWAYS_ENABLED_STATISTIC(NumLoops, "Number of loops left with no trip count");

/// The branch that is the exit at the latch of \p L, or will be once the loop
/// is rotated.
static Instruction *findCountingExit(const Loop &L) {
  for (BasicBlock *BB : {L.getLoopLatch(), L.getHeader()})
    if (BB && L.isLoopExiting(BB) && isa<BranchInst>(BB->getTerminator()))
      return BB->getTerminator();
  return nullptr;
}

PreservedAnalyses UnseenLoopsPass::run(Module &M, ModuleAnalysisManager &AM) {
  const ProfileSummaryInfo &PSI = AM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    auto WasSeen = [&](const Instruction &Exit) {
      if (!(entryCount(F) > 0))
        return false;
      uint64_t Count = FAM.getResult<BlockFrequencyAnalysis>(F)
                           .getBlockProfileCount(Exit.getParent())
                           .value_or(0);
      return isEstimated(Exit) ? PSI.isHotCount(Count)
                               : !PSI.isColdCount(Count);
    };
    SmallVector<Instruction *> Exits;
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
      if (Instruction *Exit = L->isInnermost() ? findCountingExit(*L) : nullptr;
          Exit && !hasBranchWeightOrigin(*Exit) && !WasSeen(*Exit))
        Exits.push_back(Exit);
    NumLoops += Exits.size();
    for (Instruction *Exit : Exits)
      Exit->setMetadata(LLVMContext::MD_prof, nullptr);
  }
  return PreservedAnalyses::none();
}
