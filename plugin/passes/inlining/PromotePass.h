//===- PromotePass.h - Makes hot indirect calls direct ----------*- C++ -*-===//
//
// A hot indirect or virtual call whose samples go mostly to a few targets
// becomes a test for each and a direct call, which the inliner then ranks like
// any other. The indirect call stays for the rest.
//
//   opt -passes=linktune-samples,linktune-promote -linktune-profile=P
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct PromotePass : llvm::PassInfoMixin<PromotePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_PROMOTEPASS_H
