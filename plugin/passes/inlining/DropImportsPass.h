//===- DropImportsPass.h - Drops the bodies of hot imports ------*- C++ -*-===//
//
// LLVM's optimiser simplifies every imported body, and inlines into it, only to
// discard it afterwards. With large hot imports, that would take most of the
// link's time. So once Linktune's inliner has run, this pass turns each
// function that was imported for being hot into a declaration, unless it is
// small enough for LLVM's inliner to use.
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
