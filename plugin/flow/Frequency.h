//===- Frequency.h - From the odds of branches to a flow --------*- C++ -*-===//
//
// Computes how often each node and edge runs per entry, from the odds of the
// branches. For example, a loop whose latch goes back with probability 0.9 runs
// its header 10 times. These are the expected visits of a random walk, which
// MarkovChain finds in near-linear time.
//
// Some odds have no usable solution. A deep loop nest can overflow any number,
// and a loop whose exit has probability zero never ends. So every node leaks a
// tiny share of its flow, which bounds the length of a walk. What has leaked is
// then sent along the shortest path to an exit, so that the flow is still
// conserved.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_FREQUENCY_H
#define LINKTUNE_PLUGIN_FLOW_FREQUENCY_H

#include "plugin/flow/LoopForest.h"

namespace linktune {

/// No node runs much more often than this per entry.
constexpr double MaxFrequency = 1e12;

/// How likely each way out of a node is. Only the ratios within a node count;
/// if all its odds are zero they are even.
struct Odds {
  explicit Odds(const Graph &G) : Edge(G.numEdges()), Exit(G.numNodes()) {}

  std::vector<double> Edge;
  /// The odds of leaving the graph, for a node where a loop with no exit is
  /// imagined to have one (see LoopForest). Ignored elsewhere.
  std::vector<double> Exit;
};

/// The flow that results when 1 enters \p G and follows \p Ways. It is finite
/// and conserved whatever the graph and the odds; unreachable nodes get zero.
Flow computeFlow(const Graph &G, const LoopForest &Loops, const Odds &Ways);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_FREQUENCY_H
