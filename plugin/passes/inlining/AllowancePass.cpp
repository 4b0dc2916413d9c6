//===- AllowancePass.cpp - A module's part of the budget ------------------===//

#include "plugin/passes/inlining/AllowancePass.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/profile/InlinePlan.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

PreservedAnalyses AllowancePass::run(Module &M, ModuleAnalysisManager &) {
  // Only the loader knows which records a remapping gives to which function.
  if (!Plan || !Profile.RemappingFile.empty())
    return PreservedAnalyses::all();
  Limits = {0, 0};
  for (const Function &F : M)
    if (!F.isDeclarationForLinker())
      Limits.Bytes += Plan->allowanceOf(Profile.formerName(profileName(F)));
  return PreservedAnalyses::all();
}
