//===- BranchPredictor.h - The odds of branches, from the code --*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHPREDICTOR_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHPREDICTOR_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/predictor/ProgramFacts.h"
#include "plugin/flow/Frequency.h"

namespace linktune {

/// Predicts branches from the code alone. It never reads a profile or a weight.
/// See docs/internals/branch-model.md.
class BranchPredictor {
public:
  /// Studies what the functions of \p M do, and who calls whom. Erasing a
  /// function or a global of \p M outdates the predictor.
  explicit BranchPredictor(llvm::Module &M) : Program(M) {}

  /// A probability above zero for every edge of a function of that module.
  /// Those of one block add up to 1. The imagined exits are left at zero.
  Odds predict(const ControlFlow &CFG) const;

private:
  ProgramFacts Program;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHPREDICTOR_H
