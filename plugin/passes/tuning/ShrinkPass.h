//===- ShrinkPass.h - Generates cold functions for size ---------*- C++ -*-===//
//
// Cold code may only have been missed in training, so LLVM's optimiser treats
// it as usual. But the code generator's choices for size cost little where
// nothing repeats. This asks for them in cold functions that have no loop.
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
