//===- RolledLoops.h - Leaves the copying of loops to links -----*- C++ -*-===//
//
// A link puts its counts on the code that the compiles left. If a loop is
// already unrolled there, its copies share their lines, and nothing says how a
// line's count divides among them, or between the loop and its remainder.
//
// So a compile for LTO does not unroll, peel or vectorise. Both kinds of link
// run those passes too, and by then the loop has its counts. The exception is a
// loop of one block with constant bounds. Unrolled in full it is straight code
// with a true duplication factor, and its arrays can become registers before
// calls are weighed for inlining.
//
// Jump threading can hide a loop's trip count, and a pragma to unroll it would
// then fail. So the compile does not thread a function that has such a loop,
// and the link unrolls the loop before it does anything else.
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
