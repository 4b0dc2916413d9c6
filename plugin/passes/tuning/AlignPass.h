//===- AlignPass.h - Starts hot code on a cache line ------------*- C++ -*-===//
//
// The processor fetches code, and caches it once decoded, by lines of 64 bytes.
// A hot function or inner loop that starts on a line spans the fewest. Its
// speed also stops depending on the size of whatever happens to precede it.
//
//   opt -passes=linktune-align
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_TUNING_ALIGNPASS_H
#define LINKTUNE_PLUGIN_PASSES_TUNING_ALIGNPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct AlignPass : llvm::PassInfoMixin<AlignPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_TUNING_ALIGNPASS_H
