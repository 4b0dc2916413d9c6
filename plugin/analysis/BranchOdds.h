//===- BranchOdds.h - From branch weights to odds and a flow ----*- C++ -*-===//
//
// Converts the branch weights in the IR to the odds that plugin/flow works on.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_BRANCHODDS_H
#define LINKTUNE_PLUGIN_ANALYSIS_BRANCHODDS_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/flow/Frequency.h"

namespace linktune {

/// The odds of the imagined exit of a loop that has no real one. Such a loop
/// repeats ten times, unless samples show more.
constexpr double ImaginedExitOdds = 0.1;

/// Sets the probabilities of the edges of \p Node from \p Weights, unless those
/// are missing or all zero.
void setOdds(const Graph &G, unsigned Node, llvm::ArrayRef<uint32_t> Weights,
             Odds &Ways);

/// If \p Node ends in an invoke, gives its unwind edge odds of zero. Unwinding
/// costs so much more than the code around it that optimising that code for it
/// gains nothing. LLVM treats it as cold too.
void neverUnwind(const ControlFlow &CFG, unsigned Node, Odds &Ways);

/// The flow that the weights of a function describe, with even odds where it
/// has none.
Flow flowOfWeights(const ControlFlow &CFG);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_BRANCHODDS_H
