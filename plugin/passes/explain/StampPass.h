//===- StampPass.h - Says that a profile was applied ------------*- C++ -*-===//
//
// Adds a line to the output's .comment section, which tells the tools that a
// profile was applied. See remarks/Stamp.h.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_EXPLAIN_STAMPPASS_H
#define LINKTUNE_PLUGIN_PASSES_EXPLAIN_STAMPPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct StampPass : llvm::PassInfoMixin<StampPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_EXPLAIN_STAMPPASS_H
