//===- BranchOdds.h - From branch weights to odds and a flow ----*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_BRANCHODDS_H
#define LINKTUNE_PLUGIN_ANALYSIS_BRANCHODDS_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/flow/Frequency.h"

namespace linktune {

/// A loop with no exit repeats ten times, unless samples say more.
constexpr double ImaginedExitOdds = 0.1;

/// Sets the probabilities of \p Node from \p Weights, if they say anything.
void setOdds(const Graph &G, unsigned Node, llvm::ArrayRef<uint32_t> Weights,
             Odds &Ways);

/// Unwinding costs so much more than any code around it that how often it
/// happens makes no difference to that code. LLVM takes it for cold too.
void neverUnwind(const ControlFlow &CFG, unsigned Node, Odds &Ways);

/// The flow that the weights of a function describe, with even odds where it
/// has none.
Flow flowOfWeights(const ControlFlow &CFG);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_BRANCHODDS_H
