//===- BranchContext.h - How a test bears on the code around it -*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHCONTEXT_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHCONTEXT_H

#include "plugin/analysis/predictor/BlockFacts.h"
#include "plugin/flow/BranchModel.h"

namespace linktune {

/// Sets the features that tie \p Left, which the branch that ends \p Node
/// chiefly tests, to its sides, its neighbours and the rest of the module.
void describeContext(unsigned Node, const llvm::Value *Left,
                     const ControlFlow &CFG, llvm::ArrayRef<BlockFacts> Blocks,
                     const ProgramFacts &Program, BranchFeatures &Features);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHCONTEXT_H
