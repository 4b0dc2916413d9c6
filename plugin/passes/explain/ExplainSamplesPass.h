//===- ExplainSamplesPass.h - Where the samples went ------------*- C++ -*-===//
//
// LLVM's loader speaks before counts have been propagated, so the hotness of
// its remarks is missing or wrong. This pass says the same things once the
// counts are final, and adds the count of each source line. It changes nothing.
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
