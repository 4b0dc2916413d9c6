//===- PromotePass.h - Makes hot indirect calls direct ----------*- C++ -*-===//
//
// If a hot indirect or virtual call goes mostly to a few targets, this pass
// adds a test and a direct call for each:
//
//   P(X)   becomes   P == &f ? f(X) : P(X)
//
// The inliner then ranks the direct calls like any other. Targets are taken
// most frequent first, up to three, as long as each has 30% of the calls that
// reach its test. Bodies.h explains which address the test uses.
//
//   opt -passes=linktune-samples,linktune-promote -linktune-profile=P
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct PromotePass : llvm::PassInfoMixin<PromotePass> {
  explicit PromotePass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
};

/// Runs LLVM's promotion under another pass name. Linktune skips that pass in
/// LLVM's own pipelines, because SecureTestsPass could not follow it there.
struct LLVMPromotionPass : llvm::PassInfoMixin<LLVMPromotionPass> {
  explicit LLVMPromotionPass(bool HasSamples) : HasSamples(HasSamples) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  bool HasSamples;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H
