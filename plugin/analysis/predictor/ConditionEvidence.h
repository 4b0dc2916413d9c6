//===- ConditionEvidence.h - What a branch tests ----------------*- C++ -*-===//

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
