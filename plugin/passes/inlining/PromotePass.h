//===- PromotePass.h - Makes hot indirect calls direct ----------*- C++ -*-===//
//
// A hot indirect or virtual call whose samples go mostly to a few targets
// becomes a test for each and a direct call, which the inliner then ranks like
// any other. The indirect call stays for the rest. Bodies.h says what the
// test is made against.
//
//   opt -passes=linktune-samples,linktune-promote -linktune-profile=P
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct PromotePass : llvm::PassInfoMixin<PromotePass> {
  explicit PromotePass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
};

/// LLVM's promotion, under a name of its own. Where LLVM's pipelines run it, it
/// is skipped, as nothing could secure its tests there.
struct LLVMPromotionPass : llvm::PassInfoMixin<LLVMPromotionPass> {
  explicit LLVMPromotionPass(bool HasSamples) : HasSamples(HasSamples) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  bool HasSamples;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H
