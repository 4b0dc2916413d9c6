//===- InlineRuntimePass.h - Inlines the C++ library ------------*- C++ -*-===//
//
// The larger members of the C++ library are in a shared library, so no inliner
// has their bodies. For those that programs call most, runtime/ has a version
// that handles the common case (see runtime/FastPath.h). This pass links in the
// versions that the module needs, and inlines one at each hot call:
//
//   S._M_append(P, N)  =>  if S has room, a copy; or else the call
//
// Cold calls stay as they are, and no symbol is defined, so the ABI does not
// change. The pass runs before LLVM's optimiser, which can then fold constant
// arguments.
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
