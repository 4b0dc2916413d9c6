//===- ModuleEstimate.h - A flow and an entry count for all -----*- C++ -*-===//
//
// Entry counts come from the call graph. With no profile, each function that
// can be called from outside the module is called once from there, and an
// indirect call goes evenly to the functions of its type whose address is
// taken. In full LTO the module is the program. A ThinLTO back end cannot see
// the callers in other modules, so its counts compare only within the module.
//
// With a profile, a function without samples gets a count only if there is
// evidence for one: the recording is known to have covered it, or all its
// callers have counts. Otherwise it stays unknown, which is not cold.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_MODULEESTIMATE_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_MODULEESTIMATE_H

#include "plugin/analysis/counts/FunctionEstimate.h"
#include "llvm/IR/ProfileSummary.h"

namespace linktune {

/// One for each function that \p M defines, in order.
std::vector<FunctionEstimate> estimateModule(llvm::Module &M,
                                             EstimateOptions Opts);

/// A summary of the estimated counts of all blocks.
llvm::ProfileSummary summarise(llvm::ArrayRef<FunctionEstimate> Estimates);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_MODULEESTIMATE_H
