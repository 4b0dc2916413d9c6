//===- ExplainDefinitionsPass.cpp - What others may inline ----------------===//

#include "plugin/passes/explain/ExplainDefinitionsPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/inlining/InlineJudge.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

/// What would stop any caller from inlining \p F, which is known as \p Symbol.
static Obstacle obstacleIn(const GlobalValue &Symbol, Function &F) {
  if (F.hasFnAttribute(Attribute::NoInline))
    return Obstacle::NoInline;
  if (Symbol.isInterposable())
    return Obstacle::Interposable;
  return findObstacleInBody(F).Why;
}

PreservedAnalyses ExplainDefinitionsPass::run(Module &M,
                                              ModuleAnalysisManager &AM) {
  if (!wantsRemarks(M.getContext(), pass::Inline))
    return PreservedAnalyses::all();

  InlineJudge Judge(
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  uint64_t CodeBytes = 0, NumDefinitions = 0;
  for (GlobalValue &Symbol : M.global_values()) {
    auto *F = dyn_cast_or_null<Function>(Symbol.getAliaseeObject());
    if (!F || F->isDeclarationForLinker())
      continue;
    uint64_t Bytes = Judge.bytesOf(*F);
    CodeBytes += F == &Symbol ? Bytes : 0;
    if (Symbol.hasLocalLinkage())
      continue;
    ++NumDefinitions;
    emitRemark(OptimizationRemarkAnalysis(pass::Inline, name::Definition,
                                          F->getSubprogram(),
                                          &F->getEntryBlock())
                   << "'" << ore::NV(key::Callee, &Symbol)
                   << "' is defined here, in about "
                   << ore::NV(key::Bytes, Bytes) << " bytes",
               {entryCount(*F).value_or(0),
                isEstimated(*F->getEntryBlock().getTerminator())},
               keysOf({obstacleIn(Symbol, *F)}));
  }
  Found.update([&](Findings &F) {
    F.Remarks.CodeBytes += CodeBytes;
    F.Remarks.NumDefinitions += NumDefinitions;
  });
  return PreservedAnalyses::all();
}
