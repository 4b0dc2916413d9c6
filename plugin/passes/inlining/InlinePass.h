//===- InlinePass.h - Inlines the best gain per byte first ------*- C++ -*-===//
//
// LLVM's inliner takes any hot call up to a fixed, large size, bottom up, so a
// profile grows a program by a quarter. This pass ranks the hot calls of the
// whole module by the cycles that each saves per byte that it adds, and takes
// the best until a budget is spent. The calls in an inlined body join the
// ranking. A call that is not hot is inlined only if the program shrinks. A hot
// recursion is inlined one level deep, by way of StandIns.
//
// It runs after the loader has repeated the inlining of the recorded program,
// which gives those copies their own counts, and before LLVM's inliner, which
// then takes only small callees and cleans up.
//
//   opt -passes=linktune-samples,linktune-estimate,linktune-inline
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class Allowance;

class InlinePass : public llvm::PassInfoMixin<InlinePass> {
public:
  explicit InlinePass(Allowance &Allowed) : Allowed(Allowed) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  Allowance &Allowed;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H
