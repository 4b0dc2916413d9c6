//===- AlignPass.h - Starts hot code on a cache line ------------*- C++ -*-===//
//
// The processor fetches code, and caches decoded instructions, in lines of 64
// bytes. A loop of 40 bytes fits in one line if it is aligned, but may
// otherwise straddle two. So this pass aligns hot functions and hot innermost
// loops to 64 bytes. Their speed then also stops depending on the size of
// whatever code precedes them.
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
