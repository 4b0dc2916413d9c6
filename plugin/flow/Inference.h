//===- Inference.h - A conserved flow from the counts of lines --*- C++ -*-===//
//
// A profile counts lines, and LLVM gives a block the largest count of any of
// its lines. That is too large if one of them also had code somewhere hotter.
// The optimiser copies a loop's test in front of the loop, and hoists loads out
// of rare branches. So a rare block's lines may have counts of 10, 10 and
// 1,000, where the true count is 10.
//
//  1. Each node gets the median count of the lines that only it has code for.
//     Failing that, it gets zero if it has part of a line that never ran.
//  2. LLVM's minimum-cost flow solver adjusts the counts to conserve flow.
//  3. If that flow explains less than half the count of a line that several
//     nodes share, the shortfall goes to those of them that had no count, and
//     the solver runs again.
//  4. A branch that the solver split evenly, for lack of evidence, is cleared.
//
// The solver takes superlinear time, so callers limit the size of the graph.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_INFERENCE_H
#define LINKTUNE_PLUGIN_FLOW_INFERENCE_H

#include "plugin/flow/LoopForest.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace linktune {

/// How often a source line ran, and the nodes that have code for it.
struct SharedCount {
  double Count;
  llvm::SmallVector<unsigned, 1> Nodes;
};

/// The flow that fits \p Lines best, and \p Entry if that is known. It takes an
/// \p Unlikely edge only if it must. Where nothing tells which way a branch
/// went, its edges are left at zero; otherwise the flow is conserved.
Flow inferFlow(const Graph &G, const LoopForest &Loops,
               llvm::ArrayRef<SharedCount> Lines, std::optional<double> Entry,
               const std::vector<bool> &Unlikely);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_INFERENCE_H
