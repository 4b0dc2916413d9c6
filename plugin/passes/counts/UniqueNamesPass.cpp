//===- UniqueNamesPass.cpp - Tells the last static functions apart --------===//

#include "plugin/passes/counts/UniqueNamesPass.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/SampleProf.h"

using namespace llvm;
using namespace linktune;

static bool needsSuffix(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  // A name other than the source's is an assembler label, or has a suffix.
  return Source && F.hasInternalLinkage() && !Source->isPrototyped() &&
         !Source->isArtificial() && F.getName() == Source->getName() &&
         Source->getUnit()->getDebugInfoForProfiling();
}

PreservedAnalyses UniqueNamesPass::run(Module &M, ModuleAnalysisManager &) {
  // Assembly may call these by name.
  SmallVector<GlobalValue *> Used;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/false);
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  if (!M.getModuleInlineAsm().empty())
    return PreservedAnalyses::all();

  std::string Suffix = getUniqueInternalLinkagePostfix(M.getSourceFileName());
  for (Function &F : M) {
    if (!needsSuffix(F) || is_contained(Used, &F))
      continue;
    F.setName(F.getName().str() + Suffix);
    F.getSubprogram()->replaceLinkageName(
        MDString::get(M.getContext(), F.getName()));
  }
  return PreservedAnalyses::all();
}
