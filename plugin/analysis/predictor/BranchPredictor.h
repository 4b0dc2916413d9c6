//===- BranchPredictor.h - The odds of branches, from the code --*- C++ -*-===//
//
// Predicts the probability of every edge from the code alone, for use where a
// profile says little or nothing.
//
// A two-way branch is decided by a fixed rule if one applies. For example, `if
// (!p) abort();` gets odds of 1 to 4,096. Otherwise its features are extracted
// (BranchEvidence.h) and given to the fitted model (flow/BranchModel.h).
// Switches, invokes and other terminators get fixed weights for each kind of
// edge.
//
// The cost is linear in the size of the module. See
// docs/internals/branch-model.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHPREDICTOR_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHPREDICTOR_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/predictor/ProgramFacts.h"
#include "plugin/flow/Frequency.h"

namespace linktune {

/// Predicts the branches of one module. It never reads a profile or a weight.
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
