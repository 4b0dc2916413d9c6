//===- GuardCallsPass.h - Lets preemptible calls be inlined -----*- C++ -*-===//
//
// A program may override a function of a shared library, even for the calls
// that the library itself makes. Clang inlines such a function if it is small,
// so in practice only the larger ones can be overridden. A profile must not
// change that. So a hot call of a larger one becomes
//
//   &f == &f.body ? f(X) : f(X)
//
// and only the first of the two calls may be inlined. See Bodies.h for the
// alias.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_GUARDCALLSPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_GUARDCALLSPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct GuardCallsPass : llvm::PassInfoMixin<GuardCallsPass> {
  explicit GuardCallsPass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

  const Linkage &Link;
};

/// LLVM infers facts from a body even where it does not inline it, such as what
/// it returns. So this redirects each unguarded call of a preemptible function,
/// if it came from a hot import, to a declaration. Functions must have their
/// final names.
struct HideBodiesPass : llvm::PassInfoMixin<HideBodiesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Undoes HideBodiesPass, after the optimiser.
struct UnhideBodiesPass : llvm::PassInfoMixin<UnhideBodiesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_GUARDCALLSPASS_H
