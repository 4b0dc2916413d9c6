//===- VerifyPass.h - Checks that counts are conserved ----------*- C++ -*-===//
//
// What enters a block, the count of each call in it, and what leaves it must be
// equal, to within the rounding of whole weights. That holds after the passes
// that write counts. LLVM's own passes keep only the ratios of weights.
//
//   opt -passes=linktune-estimate,linktune-verify
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_VERIFYPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_VERIFYPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

/// Reports an error for the first block of each function that breaks the rule.
struct VerifyPass : llvm::PassInfoMixin<VerifyPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_VERIFYPASS_H
