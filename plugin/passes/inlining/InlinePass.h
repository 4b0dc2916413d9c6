//===- InlinePass.h - Inlines the best gain per byte first ------*- C++ -*-===//
//
// Given a profile, LLVM's inliner works bottom up and takes any hot call up to
// a fixed, large size, which grows a program by a quarter. This pass instead
// ranks the hot calls of the whole module by cycles saved per byte added. For
// example, 50,000 calls that save 10 cycles for 81 bytes go before 100,000 that
// save 11 cycles for 378 bytes.
//
// It takes calls from a priority queue, and inlines each that still fits in the
// module's allowance. The calls in an inlined body join the queue. A call that
// is not hot is inlined only if the program does not grow. A hot recursion is
// inlined one level deep, by way of StandIns.h. Ranking a call walks its
// callee, but not its caller (see InlineJudge.h).
//
// The pass runs after the sample loader has repeated the recorded program's
// inlining, which gives those copies their own counts. LLVM's inliner runs
// later, and takes only small callees. See docs/internals/inlining.md.
//
//   opt -passes=linktune-samples,linktune-estimate,linktune-inline
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class Allowance;

class InlinePass : public llvm::PassInfoMixin<InlinePass> {
public:
  explicit InlinePass(Allowance &Allowed) : Allowed(Allowed) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  Allowance &Allowed;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H
