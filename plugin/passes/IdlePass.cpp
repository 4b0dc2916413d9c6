//===- IdlePass.cpp - What a compile takes from the profile ---------------===//

#include "plugin/passes/IdlePass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

PreservedAnalyses IdlePass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    setAppliedProfile(F, Profile.digest());
    if (Profile.neverRan(sampleprof::FunctionSamples::getCanonicalFnName(F)))
      F.setEntryCount(0);
  }
  return PreservedAnalyses::none();
}
