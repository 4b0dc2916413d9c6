//===- TruncatePass.h - Makes integers of long doubles ----------*- C++ -*-===//
//
// Without SSE3, converting a long double to an int changes the x87's rounding
// mode and then changes it back. The processor predicts each new mode from the
// address of the instruction, and if the two addresses collide in its
// predictor, every conversion flushes the pipeline. So a hot conversion is
// instead done in the current mode, and then corrected:
//
//   if X is zero, or normal and under 2^30:
//     N = lrint(X);  if (|N| > |X|) N -= sign(N);
//   else
//     N = (int)X;
//
// The result and the exception flags are the same. In that range, rounding in
// any mode raises only "inexact", and does so exactly when X is not an integer.
// The comparison raises nothing, and the range is tested on the bits of X.
//
//   opt -passes=linktune-truncate
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_TUNING_TRUNCATEPASS_H
#define LINKTUNE_PLUGIN_PASSES_TUNING_TRUNCATEPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct TruncatePass : llvm::PassInfoMixin<TruncatePass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_TUNING_TRUNCATEPASS_H
