//===- DeferPass.cpp - Leaves a compile's profile to the link -------------===//

#include "plugin/passes/counts/DeferPass.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

PreservedAnalyses DeferPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (!F.isDeclaration())
      setAppliedProfile(F, Profile.digest());
  return PreservedAnalyses::all();
}
