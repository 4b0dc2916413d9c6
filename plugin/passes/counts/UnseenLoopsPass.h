//===- UnseenLoopsPass.h - Withholds guessed trip counts --------*- C++ -*-===//
//
// LLVM reads a loop's trip count from the weights of its exit, and does not
// vectorise or unroll a loop that seems short. That is right for a measured
// count. But for a loop that the recording missed, the weights are a guess of a
// few trips, and a loop over 4,000 bytes then runs several times slower than
// with no profile. So an innermost loop that is cold, or was only estimated,
// loses the weights of its exit, and LLVM assumes what it always does.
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
