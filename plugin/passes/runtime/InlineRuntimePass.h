//===- InlineRuntimePass.h - Inlines the C++ library ------------*- C++ -*-===//
//
// No profile reaches into a shared library, and no inliner has its bodies. For
// the functions of the C++ library that programs call most, runtime/FastPath.h
// has the common case. This pass inlines it at each hot call:
//
//   S._M_append(P, N)  =>  if S has room, a memcpy; or else the call
//
// Cold calls stay as they are, and no symbol is defined, so the ABI is the
// same. The pass runs before LLVM's optimiser, which folds constant arguments.
//
//   opt -passes=linktune-inline-runtime
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_INLINERUNTIMEPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_INLINERUNTIMEPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct InlineRuntimePass : llvm::PassInfoMixin<InlineRuntimePass> {
  explicit InlineRuntimePass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_INLINERUNTIMEPASS_H
