//===- WeightAudit.h - Reports lost and wrong branch weights ----*- C++ -*-===//
//
// Reports which passes dropped or broke branch weights, and whether the guard
// repaired them. See "The audit" in docs/internals/weights.md.
//
//   opt -load-pass-plugin=... -linktune-audit-weights -passes=instcombine
//       -pass-remarks=linktune -pass-remarks-missed=linktune
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTAUDIT_H
#define LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTAUDIT_H

#include "plugin/passes/Findings.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Turns the guard's marks into remarks, hottest first, and removes them. It
/// runs last, so that each remark has its instruction's count in the final
/// code.
class AuditWeightsPass : public llvm::PassInfoMixin<AuditWeightsPass> {
public:
  explicit AuditWeightsPass(SharedFindings &Found) : Listener(Found) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    audit(M);
    return llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  void audit(llvm::Module &M) const;

private:
  SharedFindings &Listener;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_WEIGHTS_WEIGHTAUDIT_H
