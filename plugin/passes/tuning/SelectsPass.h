//===- SelectsPass.h - Weighs one-sided selects -----------------*- C++ -*-===//
//
// A conditional move waits for its condition and for both its values. A branch
// that nearly always goes one way waits for neither, and the code generator
// turns a select into a branch if its weights are that biased. Line counts
// cannot give those weights, but the recorder also counts which way each
// conditional move went. This pass copies those counts to the selects that went
// one way over 99% of the time.
//
// The recorder sees only the processor's flags, so it must be clear which
// outcome means true. It is for `A == B` and `A < 10`, but the code generator
// may have turned `A < B` into `B > A`, so such a select gets no weights.
// Inlining can change the form of a condition. So the pass runs after the
// sample loader has repeated the recorded program's inlining, and before any
// other inlining.
//
//   opt -passes=linktune-selects -linktune-profile=app.prof
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_TUNING_SELECTSPASS_H
#define LINKTUNE_PLUGIN_PASSES_TUNING_SELECTSPASS_H

#include "plugin/profile/Values.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct SelectsPass : llvm::PassInfoMixin<SelectsPass> {
  /// \p Values may be null.
  explicit SelectsPass(const ProfileValues *Values) : Values(Values) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);

  const ProfileValues *Values;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_TUNING_SELECTSPASS_H
