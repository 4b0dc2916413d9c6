//===- TruncatePass.h - Makes integers of long doubles ----------*- C++ -*-===//
//
// Without SSE3, making an int of a long double changes the x87's rounding mode
// and changes it back. The processor guesses each new mode by the address of
// the instruction, and when two addresses collide, every conversion empties the
// pipeline. SSE2 truncates a double with no change of mode, so a hot one is
//
//   N = (int)(double)X;  if (|N| > |X|) N = (int)X;
//
// Rounding to double can carry X away from zero to the next integer, which the
// test catches, but never across an integer.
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
