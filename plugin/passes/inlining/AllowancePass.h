//===- AllowancePass.h - A module's part of the budget ----------*- C++ -*-===//
//
// The plan has shared out the budget among the functions of the profile. A
// ThinLTO module may spend what those that it emits were given, on whichever
// calls its inliner finds best. So the program keeps to the budget, however far
// the plan's prices are from the real ones.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_ALLOWANCEPASS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_ALLOWANCEPASS_H

#include "plugin/passes/counts/RematchPass.h"
#include "plugin/passes/inlining/InlinePass.h"

namespace linktune {

class InlinePlan;

/// Runs after re-matching, and sets \p Limits for the inliner.
struct AllowancePass : llvm::PassInfoMixin<AllowancePass> {
  AllowancePass(const ModuleProfile &Profile, const InlinePlan *Plan,
                InlineLimits &Limits)
      : Profile(Profile), Plan(Plan), Limits(Limits) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  const ModuleProfile &Profile;
  const InlinePlan *Plan;
  InlineLimits &Limits;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_ALLOWANCEPASS_H
