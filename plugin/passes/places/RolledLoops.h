//===- RolledLoops.h - Leaves the copying of loops to links -----*- C++ -*-===//
//
// A link applies the profile to the IR that the compiles produced. If a loop is
// already unrolled there, its copies share their lines. Nothing then says how a
// line's count is divided among the copies, or between the loop and its
// remainder.
//
// So a compile for LTO does not unroll, peel or vectorise. Both kinds of LTO
// link run those passes too, and by then the loop has its counts. The exception
// is a loop of one block with constant bounds and no call:
//
//   for (I = 0; I < 4; ++I) Sum += A[I];
//
// Fully unrolled, that is straight-line code with a correct duplication factor.
// Its arrays can also become registers before inlining estimates its cost.
//
// Jump threading can hide a loop's trip count, and a pragma to unroll the loop
// would then fail. So the compile skips jump threading in a function that has
// such a pragma. In the link, ObeyPragmasPass unrolls the loop before LLVM's
// optimiser runs.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_ROLLEDLOOPS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_ROLLEDLOOPS_H

#include "llvm/ADT/Any.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Whether a compile for LTO should skip \p Pass on \p IR.
bool isLeftToLink(llvm::StringRef Pass, const llvm::Any &IR);

struct ObeyPragmasPass : llvm::PassInfoMixin<ObeyPragmasPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_ROLLEDLOOPS_H
