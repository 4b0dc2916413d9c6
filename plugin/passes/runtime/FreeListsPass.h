//===- FreeListsPass.h - Brings in the free lists ---------------*- C++ -*-===//
//
// If the profile shows that free or operator delete is hot, this links the code
// of runtime/FreeLists.h into the module that defines main. An executable has
// exactly one such module, and the linker binds the calls of all the others to
// it, so the back ends need no coordination.
//
// Operators new and delete are replaced under their own names. Calls of the C
// functions are redirected in each module: see MallocCalls.h.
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
