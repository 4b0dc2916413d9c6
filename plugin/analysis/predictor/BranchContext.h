//===- BranchContext.h - Features from around a branch ----------*- C++ -*-===//
//
// Extracts the features that relate a branch's tested value to the code around
// it: the tests before and after, what each side does with the value, and how
// the rest of the module uses it. For example, in
//
//   if (b->len == b->cap) grow(b);
//
// the true side calls a function that writes the field that was compared. Each
// search looks at a bounded number of blocks and instructions.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHCONTEXT_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHCONTEXT_H

#include "plugin/analysis/predictor/BlockFacts.h"
#include "plugin/flow/BranchModel.h"

namespace linktune {

/// Sets those features for the branch that ends \p Node. \p Left is the main
/// value that it tests.
void describeContext(unsigned Node, const llvm::Value *Left,
                     const ControlFlow &CFG, llvm::ArrayRef<BlockFacts> Blocks,
                     const ProgramFacts &Program, BranchFeatures &Features);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHCONTEXT_H
