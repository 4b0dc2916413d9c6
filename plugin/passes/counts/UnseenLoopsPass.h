//===- UnseenLoopsPass.h - Withholds guessed trip counts --------*- C++ -*-===//
//
// LLVM derives a loop's trip count from the weights of its exit, and does not
// vectorise or unroll a loop that seems short. That is right for a measured
// count. But if the recording missed the loop, the weights are only a guess of
// a few iterations. A loop that really runs over 4,000 bytes is then several
// times slower than with no profile.
//
// So this pass removes the exit weights of each innermost loop that is cold, or
// whose count is estimated and not hot. LLVM then uses its default assumptions.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_UNSEENLOOPSPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_UNSEENLOOPSPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct UnseenLoopsPass : llvm::PassInfoMixin<UnseenLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_UNSEENLOOPSPASS_H
