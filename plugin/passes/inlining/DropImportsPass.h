//===- DropImportsPass.h - Lets go of spent imports -------------*- C++ -*-===//
//
// LLVM's optimiser simplifies every imported body, and inlines into it, only to
// throw it away. That would be most of the time of a link. So once Linktune's
// inliner is done, a function that was imported for being hot is declared only,
// unless it is small enough for LLVM's inliner to want it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_DROPIMPORTSPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_DROPIMPORTSPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct DropImportsPass : llvm::PassInfoMixin<DropImportsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_DROPIMPORTSPASS_H
