//===- DropImportsPass.cpp - Drops the bodies of hot imports --------------===//

#include "plugin/passes/inlining/DropImportsPass.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-drop-imports"

ALWAYS_ENABLED_STATISTIC(NumDropped, "Number of imported bodies dropped");

/// About the largest callee that LLVM inlines at its ordinary threshold.
static constexpr unsigned MaxKeptInstructions = 50;

PreservedAnalyses DropImportsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    if (!F.hasAvailableExternallyLinkage() ||
        !F.hasFnAttribute(HotImportMark) || F.hasFnAttribute(InlineOnlyMark) ||
        F.hasFnAttribute(Attribute::AlwaysInline) ||
        F.getInstructionCount() <= MaxKeptInstructions)
      continue;
    ++NumDropped;
    F.deleteBody();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
