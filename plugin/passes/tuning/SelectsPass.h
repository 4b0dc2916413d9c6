//===- SelectsPass.h - Weighs one-sided selects -----------------*- C++ -*-===//
//
// A conditional move waits for its condition and for both its values. A branch
// that nearly always goes one way waits for neither, and the code generator
// makes one of a select whose weights say so. Counts of lines cannot give those
// weights, but the recorder also counts the way that each conditional move
// went.
//
// It knows only the processor's flags. So a select gets weights only if it is
// clear which way stands for true: `A == B` and `A < 10` are clear, but the
// code generator may have written `A < B` as `B > A`. Inlining can change a
// condition's form, so the pass runs when only the recorded program's inlining
// has been repeated.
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
