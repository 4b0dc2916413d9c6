//===- FreeListsPass.h - Brings in new and delete ---------------*- C++ -*-===//
//
// Adds the operators of runtime/FreeLists.cpp to the module that defines main.
// An executable has one such module. The linker then binds every other module's
// calls to these, so nothing else changes, and no back end waits for another.
//
//   opt -passes=linktune-free-lists
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_FREELISTSPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_FREELISTSPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class SampleProfile;

struct FreeListsPass : llvm::PassInfoMixin<FreeListsPass> {
  FreeListsPass(const Linkage &Link, const SampleProfile &Profile)
      : Link(Link), Profile(Profile) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
  const SampleProfile &Profile;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_FREELISTSPASS_H
