//===- ExplainCallsPass.h - Why hot calls are still calls -------*- C++ -*-===//
//
// Emits a remark for each hot call that was not inlined or promoted, with the
// reason. It runs once no more inlining can happen, so it never reports a call
// that a later pass then inlines. It changes no IR.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINCALLSPASS_H
#define LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINCALLSPASS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace linktune {

class Allowance;
class InlineJudge;
struct Linkage;

class ExplainCallsPass : public llvm::PassInfoMixin<ExplainCallsPass> {
public:
  ExplainCallsPass(bool InlinerRan, Allowance &Allowed, const Linkage &Link)
      : InlinerRan(InlinerRan), Allowed(Allowed), Link(Link) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  void explainCall(llvm::CallBase &Call, double Count, InlineJudge &Judge);

  bool InlinerRan;
  Allowance &Allowed;
  const Linkage &Link;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_EXPLAINCALLSPASS_H
