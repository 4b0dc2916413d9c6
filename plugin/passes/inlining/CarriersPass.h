//===- CarriersPass.h - Lets constants be imported --------------*- C++ -*-===//
//
// A ThinLTO module that has an import list gets only the listed functions, and
// the variables that those read. It would lose the value of an `extern const K`
// that its own code reads. So the compile that defines K adds a function that
// reads it, called its carrier, and the list names that function. A carrier is
// available_externally, so it is never emitted.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_CARRIERSPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_CARRIERSPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

/// Runs last, or the load would be folded.
struct CarriersPass : llvm::PassInfoMixin<CarriersPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_CARRIERSPASS_H
