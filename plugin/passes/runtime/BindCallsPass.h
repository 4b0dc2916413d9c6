//===- BindCallsPass.h - Calls the runtime directly -------------*- C++ -*-===//
//
// A call into a shared library goes to a PLT stub, which jumps through the GOT.
// A hot call can save that jump by going through the GOT itself, as all calls
// do with -fno-plt:
//
//   call memcpy@PLT  =>  call *memcpy@GOTPCREL(%rip)
//
// The pass does this by marking the callee nonlazybind. The function is then
// looked up when the program is loaded, and not when it is first called. That
// would break a program whose library is loaded later or never, so the pass
// binds only functions that a shared C or C++ runtime in the link defines.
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
