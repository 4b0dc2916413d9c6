//===- ShrinkPass.h - Generates cold functions for size ---------*- C++ -*-===//
//
// Code may be cold only because training missed it, so Linktune lets LLVM's
// optimiser treat it as usual. But when the code generator favours size, it
// costs little speed in code that has no loop. So this pass runs after the
// optimiser, and marks cold functions that have no loop as optsize.
//
//   opt -passes=linktune-shrink
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_TUNING_SHRINKPASS_H
#define LINKTUNE_PLUGIN_PASSES_TUNING_SHRINKPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct ShrinkPass : llvm::PassInfoMixin<ShrinkPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_TUNING_SHRINKPASS_H
