//===- DispatchPass.h - Threads an interpreter's switch ---------*- C++ -*-===//
//
// For each opcode, an interpreter's loop jumps back to the top, checks the
// range of the switch, and jumps through a table. Authors of interpreters avoid
// the first two steps with a computed goto, which the code generator copies to
// the end of each hot case. This pass does that for them. A hot switch that is
// in a loop and has no dominant case becomes
//
//   goto *Table[min(Value - Least, Span)]    // Table[Span] is the default
//
// The pass runs after all inlining, because a function with such a jump cannot
// be inlined. docs/internals/tuning.md has the exact conditions.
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
