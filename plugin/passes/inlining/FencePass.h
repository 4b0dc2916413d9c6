//===- FencePass.h - Limits what LLVM's sample loader inlines ---*- C++ -*-===//
//
// LLVM's sample loader inlines whatever the recorded program had inlined. But
// the profile may come from another build. The loader could then inline a
// function with a 4 KB buffer into a recursion, or one that the dynamic loader
// would have replaced. It does not consult Linktune's advisor, so such calls
// are "fenced": marked noinline while it runs. Linktune's inliner considers
// them afterwards like any other.
//
// To find them, the pass walks down the call graph from each function that may
// recurse, tracking the stack room that would be left if every call on the way
// were inlined. It fences each call that does not fit. A function is visited
// again only if it is reached with less room than before.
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
