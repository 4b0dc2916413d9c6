//===- InlinePass.h - Inlines the best gain per byte first ------*- C++ -*-===//
//
// LLVM's inliner takes any hot call up to a fixed, large size, bottom up, so a
// profile grows a program by a quarter. This pass ranks the hot calls of the
// whole module by the cycles that each saves per byte that it adds, and takes
// the best until a budget is spent. The calls in an inlined body join the
// ranking. A call that is not hot is inlined only if the program shrinks. A hot
// recursion is inlined one level deep, by way of StandIns.
//
// It runs after the loader has repeated the inlining of the recorded program,
// which gives those copies their own counts, and before LLVM's inliner, which
// then takes only small callees and cleans up.
//
//   opt -passes=linktune-samples,linktune-estimate,linktune-inline
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H

#include "llvm/IR/PassManager.h"
#include <optional>

namespace linktune {

class InlinePlan;
class ModuleProfile;

struct InlineLimits {
  /// The module may grow by this share of its size, or by that many bytes if
  /// they are more.
  double Growth, Bytes;
  /// With these, it may grow by the allowances of its functions instead.
  const InlinePlan *Plan = nullptr;
  const ModuleProfile *Profile = nullptr;
};

class InlinePass : public llvm::PassInfoMixin<InlinePass> {
public:
  explicit InlinePass(InlineLimits Limits) : Limits(Limits) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  InlineLimits Limits;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_INLINEPASS_H
