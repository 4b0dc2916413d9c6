//===- Hotness.cpp - How hot the blocks of a function are -----------------===//

#include "plugin/analysis/Hotness.h"
#include "plugin/analysis/Counts.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

std::optional<Hotness> Hotness::get(Function &F, FunctionAnalysisManager &AM) {
  if (F.isDeclarationForLinker() || F.hasOptSize() || F.hasOptNone() ||
      !(entryCount(F) > 0))
    return std::nullopt;
  const ProfileSummaryInfo *PSI =
      AM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  if (!PSI || !PSI->hasProfileSummary())
    return std::nullopt;
  return Hotness(*PSI, AM.getResult<BlockFrequencyAnalysis>(F));
}

bool Hotness::isInTop(unsigned Percent, const BasicBlock &BB) const {
  return PSI->isHotBlockNthPercentile(Percent * (ProfileSummary::Scale / 100),
                                      &BB, BFI);
}

PlaceCount Hotness::of(const BasicBlock &BB) const {
  return {double(BFI->getBlockProfileCount(&BB).value_or(0)),
          isEstimated(*BB.getTerminator())};
}
