//===- ConditionEvidence.h - What a branch tests ----------------*- C++ -*-===//
//
// Extracts the features of a branch's condition. The condition is normalised to
// "Left Predicate Right", with the operand that varies most on the left. So `10
// > i` and `i < 10` have the same features. Of tests that are joined by "and"
// or "or", the first is described fully, and the last briefly.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_CONDITIONEVIDENCE_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_CONDITIONEVIDENCE_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/predictor/ProgramFacts.h"
#include "plugin/flow/BranchModel.h"

namespace linktune {

/// Sets the features that come from the condition of \p Branch, whose true
/// side is side 0. Returns the value that it chiefly tests.
const llvm::Value *describeCondition(const llvm::BranchInst &Branch,
                                     const ControlFlow &CFG,
                                     const ProgramFacts &Program,
                                     BranchFeatures &Features);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_CONDITIONEVIDENCE_H
