//===- FreeListsPass.h - Brings in the free lists ---------------*- C++ -*-===//
//
// Adds runtime/FreeLists.h to the module that defines main. An executable has
// one such module, and the linker binds every other module's calls to it, so no
// back end waits for another.
//
// Operators new and delete keep their names. See MallocCalls.h for C.
//
//   opt -passes=linktune-free-lists
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_FREELISTSPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_FREELISTSPASS_H

#include "plugin/analysis/Linkage.h"
#include "plugin/profile/Frees.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct FreeListsPass : llvm::PassInfoMixin<FreeListsPass> {
  FreeListsPass(const Linkage &Link, const ProfileFrees &Profile)
      : Link(Link), Profile(Profile) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
  const ProfileFrees &Profile;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_FREELISTSPASS_H
