//===- SymversPass.h - Undoes ThinLTO's copying of .symver ------*- C++ -*-===//
//
// When ThinLTO imports from a module, it copies that module's `.symver f, g@V`
// for each f that the importing module mentions. If f is an imported body, the
// directive would define g@V, although the body is never emitted. For a default
// version, the assembler rejects that. For any other, it binds the importing
// module's calls of f to g@V.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_SYMVERSPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_SYMVERSPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

/// Removes the directives that would define a version of what another module
/// defines.
struct DropImportedSymversPass : llvm::PassInfoMixin<DropImportedSymversPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_SYMVERSPASS_H
