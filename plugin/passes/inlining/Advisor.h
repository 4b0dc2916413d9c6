//===- Advisor.h - Steers LLVM's inliner ------------------------*- C++ -*-===//
//
// LLVM's inliner runs after Linktune's. A profile changes its decisions in two
// ways that can do harm, and this advisor corrects both.
//
// First, it sees calls that a link with no profile would not have, such as a
// promoted call or one from an inlined body. Inlining those could put a large
// frame into a recursion, so they must keep to Linktune's limit on the stack.
//
// Second, it inlines almost nothing at a cold call. But the recording may just
// have missed that code. A loop that would have been vectorised then makes a
// call instead, or a recursion keeps frames and locals that inlining would have
// removed. Such calls are decided as if there were no profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_ADVISOR_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_ADVISOR_H

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

/// Whether a link with no profile would inline \p Call, a direct call of a
/// function that has a body.
bool inlinesWithoutProfile(llvm::CallBase &Call,
                           const llvm::InlineParams &Params,
                           llvm::FunctionAnalysisManager &FAM);

/// Registers the advisor with LLVM's inliner. Once one module has done so, LLVM
/// 19 expects every module in the process to.
struct AdvisePass : llvm::PassInfoMixin<AdvisePass> {
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_ADVISOR_H
