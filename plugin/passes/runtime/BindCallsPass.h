//===- BindCallsPass.h - Calls the runtime directly -------------*- C++ -*-===//
//
// A call into a shared library goes to a stub, which jumps through the GOT. A
// hot call can go through the GOT itself, as all do with -fno-plt.
//
// The function is then looked up when the program is loaded, not when it is
// first called. That would stop a program whose library comes later or never,
// so this binds only what a shared C or C++ runtime in the link defines.
//
//   opt -passes=linktune-library
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_BINDCALLSPASS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_BINDCALLSPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct BindCallsPass : llvm::PassInfoMixin<BindCallsPass> {
  explicit BindCallsPass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_BINDCALLSPASS_H
