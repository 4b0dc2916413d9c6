//===- Inference.h - A conserved flow from the counts of lines --*- C++ -*-===//
//
// LLVM gives a block the largest count of any of its lines. That is too large
// whenever one of them also has code somewhere hotter: the optimiser copies a
// loop's test in front of the loop, and hoists loads out of rare branches. Here
// the lines that a node has to itself vote on its count, and LLVM's
// minimum-cost flow makes the nodes agree. A line that several nodes share only
// has a say where that flow leaves it far short.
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
