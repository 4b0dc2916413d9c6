//===- Frequency.h - From the odds of branches to a flow --------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_FLOW_FREQUENCY_H
#define LINKTUNE_PLUGIN_FLOW_FREQUENCY_H

#include "plugin/flow/LoopForest.h"

namespace linktune {

/// No node weighs much more than this many times the entry.
constexpr double MaxFrequency = 1e12;

/// How likely each way out of a node is. Only the ratios within a node count;
/// if all its odds are zero they are even.
struct Odds {
  explicit Odds(const Graph &G) : Edge(G.numEdges()), Exit(G.numNodes()) {}

  std::vector<double> Edge;
  /// For a node that is the imagined exit of a loop. Ignored elsewhere.
  std::vector<double> Exit;
};

/// The flow that results when 1 enters \p G and follows \p Ways. It is finite
/// and conserved whatever the graph and the odds; unreachable nodes get zero.
Flow computeFlow(const Graph &G, const LoopForest &Loops, const Odds &Ways);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_FREQUENCY_H
