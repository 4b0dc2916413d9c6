//===- ModuleSummary.cpp - Where a module keeps its summary ---------------===//

#include "plugin/passes/counts/ModuleSummary.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static constexpr StringLiteral MovedName = "linktune.summary";

SmallVector<Metadata *, 1> linktune::compiledSummaries(const Module &M) {
  SmallSetVector<Metadata *, 1> Found;
  if (Metadata *Flag = M.getProfileSummary(/*IsCS=*/false))
    Found.insert(Flag);
  if (const NamedMDNode *Moved = M.getNamedMetadata(MovedName))
    for (const MDNode *Summary : Moved->operands())
      Found.insert(const_cast<MDNode *>(Summary));
  return Found.takeVector();
}

void linktune::replaceSummary(Module &M, Metadata *Summary) {
  if (NamedMDNode *Moved = M.getNamedMetadata(MovedName))
    M.eraseNamedMetadata(Moved);

  if (NamedMDNode *Flags = M.getModuleFlagsMetadata()) {
    SmallVector<MDNode *> Others;
    for (MDNode *Flag : Flags->operands())
      if (cast<MDString>(Flag->getOperand(1))->getString() != "ProfileSummary")
        Others.push_back(Flag);
    Flags->clearOperands();
    for (MDNode *Flag : Others)
      Flags->addOperand(Flag);
  }
  if (Summary)
    M.addModuleFlag(Module::Error, "ProfileSummary", Summary);
}

void linktune::moveSummaryFromFlag(Module &M) {
  auto *Summary = dyn_cast_or_null<MDNode>(M.getProfileSummary(/*IsCS=*/false));
  if (!Summary)
    return;
  replaceSummary(M, nullptr);
  M.getOrInsertNamedMetadata(MovedName)->addOperand(Summary);
}

void linktune::refreshSummaryInfo(Module &M, ModuleAnalysisManager &AM) {
  // Once ProfileSummaryInfo has a summary, it ignores both refresh() and
  // invalidation, so it must be cleared.
  if (AM.getCachedResult<ProfileSummaryAnalysis>(M))
    AM.clear(M, M.getName());
  AM.getResult<ProfileSummaryAnalysis>(M);
}
