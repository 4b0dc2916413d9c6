//===- DispatchPass.h - Threads an interpreter's switch ---------*- C++ -*-===//
//
// Each round of a loop on a switch jumps back to the top, tests the range, and
// jumps through a table. Authors of interpreters avoid that with computed goto,
// which the code generator copies to the end of each hot case. This pass does
// it for them: a hot switch with no dominant case becomes
//
//   goto *Table[min(Value - Least, Span)]    // Table[Span] is the default
//
// It runs last, because a function with such a jump cannot be inlined.
//
//   opt -passes=linktune-dispatch
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_TUNING_DISPATCHPASS_H
#define LINKTUNE_PLUGIN_PASSES_TUNING_DISPATCHPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct DispatchPass : llvm::PassInfoMixin<DispatchPass> {
  explicit DispatchPass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);

  const Linkage &Link;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_TUNING_DISPATCHPASS_H
