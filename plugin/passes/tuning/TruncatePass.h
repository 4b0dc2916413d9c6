//===- TruncatePass.h - Makes integers of long doubles ----------*- C++ -*-===//
//
// Without SSE3, making an int of a long double changes the x87's rounding mode
// and changes it back. The processor guesses each new mode by the address of
// the instruction, and when two addresses collide, every conversion empties the
// pipeline. So a hot one is made in whatever mode is set, and then corrected:
//
//   if X is zero, or normal and under 2^30:
//     N = lrint(X);  if (|N| > |X|) N -= sign(N);
//   else
//     N = (int)X;
//
// The result and the exception flags are the same. In that range, rounding in
// any mode raises only "inexact", and just when X is not whole. The comparison
// raises nothing, and the range is tested on the bits.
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
