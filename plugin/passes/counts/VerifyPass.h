//===- VerifyPass.h - Checks that counts are conserved ----------*- C++ -*-===//
//
// Checks that what enters each block, the count of each call in it, and what
// leaves it are equal, allowing for the rounding of weights to integers. That
// holds right after Linktune's passes write counts. It does not hold after
// LLVM's passes, which preserve only the ratios of weights.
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
