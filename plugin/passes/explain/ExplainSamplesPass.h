//===- ExplainSamplesPass.h - Where the samples went ------------*- C++ -*-===//
//
// LLVM's sample loader emits its remarks before counts have been propagated, so
// their hotness is missing or wrong. This pass emits the same remarks once the
// counts are final. It adds one for each source function, with the count of
// each line (see SourceFlow.h). It changes no IR.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINSAMPLESPASS_H
#define LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINSAMPLESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class ModuleProfile;

class ExplainSamplesPass : public llvm::PassInfoMixin<ExplainSamplesPass> {
public:
  explicit ExplainSamplesPass(const ModuleProfile &Fitted) : Fitted(Fitted) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  const ModuleProfile &Fitted;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINSAMPLESPASS_H
