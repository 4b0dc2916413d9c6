//===- ModuleEstimate.h - Flows and entry counts for a module ---*- C++ -*-===//
//
// Estimates every function of a module, and then propagates entry counts along
// the call graph, at near-linear cost (see flow/CallFlow.h).
//
// With no profile, each function that can be called from outside the module
// gets 1,000 calls from there. If it calls a static function in a loop of 10
// iterations, that one gets 10,000. An indirect call is divided evenly among
// the functions of its type whose address is taken. In full LTO the module is
// the program. A ThinLTO back end cannot see the callers in other modules, so
// its counts are comparable only within the module.
//
// With a profile, a function without samples gets a count only if there is
// evidence for one: the profile lists it as never run, or all its callers have
// counts. Otherwise it stays unknown, which is not the same as cold.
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
