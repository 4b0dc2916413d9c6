//===- ExplainDefinitionsPass.h - What others may inline --------*- C++ -*-===//
//
// A ThinLTO back end that has only the declaration of a callee cannot tell why
// it was not imported. The module that defines the callee can. So this pass
// emits a remark for each function that other modules can call, with its size
// and anything that prevents inlining it. The report joins that to the caller's
// remark. The pass changes no IR.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINDEFINITIONSPASS_H
#define LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINDEFINITIONSPASS_H

#include "plugin/passes/Findings.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class ExplainDefinitionsPass
    : public llvm::PassInfoMixin<ExplainDefinitionsPass> {
public:
  explicit ExplainDefinitionsPass(SharedFindings &Found) : Found(Found) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  SharedFindings &Found;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINDEFINITIONSPASS_H
