//===- FencePass.h - Limits what LLVM's sample loader inlines ---*- C++ -*-===//
//
// The loader inlines whatever the profile says that the recorded program had
// inlined. But the profile may be another build's, and then the loader could
// put a large frame into a recursion, or inline a function that the dynamic
// loader would have replaced. It takes no advice, so these calls are noinline
// while it runs. Linktune's inliner weighs them afterwards like any other.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_FENCEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_FENCEPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

/// Runs after MarkPass, and before the loader.
struct FencePass : llvm::PassInfoMixin<FencePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Runs after the loader, and marks what its inlining has changed.
struct UnfencePass : llvm::PassInfoMixin<UnfencePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_FENCEPASS_H
