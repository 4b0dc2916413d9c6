//===- Advisor.h - Steers LLVM's inliner ------------------------*- C++ -*-===//
//
// LLVM's inliner runs after Linktune's, and a profile makes it differ from a
// link without one in two ways that can do harm.
//
// It meets calls that it would not have met, and so could put a large frame
// into a recursion. Those calls are held to Linktune's limit on the stack.
//
// It inlines almost nothing at a cold call. But the recording may only have
// missed that code, and then a loop would make a call where it had been
// vectorised, or a recursion would keep frames and locals that it had lost.
// Such calls are decided as if there were no profile.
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

/// Has LLVM's inliner take Linktune's advice. LLVM 19 then expects this of
/// every module in the process.
struct AdvisePass : llvm::PassInfoMixin<AdvisePass> {
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_ADVISOR_H
