//===- CallFlow.h - Entry counts over a call graph --------------*- C++ -*-===//
//
// Given how many calls each function makes per entry, this finds how often each
// function is entered. If main is entered once and calls f 10 times, and each
// entry of f calls f again with probability 0.5, then f is entered 20 times.
//
// The strongly connected components of the call graph are visited callers
// first. Each is solved as a Markov chain, and then passes its calls on to
// later components. The cost is near-linear in the size of the graph.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_CALLFLOW_H
#define LINKTUNE_PLUGIN_FLOW_CALLFLOW_H

#include "plugin/flow/Graph.h"

namespace linktune {

/// No function is estimated to be called more often than this.
constexpr double MaxEntryCount = 1e12;

/// The strongly connected components of \p Calls, callers first.
std::vector<llvm::SmallVector<unsigned, 1>> findComponents(const Graph &Calls);

/// How often each function of \p Calls is entered. \p FromOutside gives each
/// function's calls from outside the graph. \p Rate gives, for each edge, the
/// calls of its target per entry of its source. Node 0 is not special here.
///
/// Estimated rates can imply that a recursion never ends. So each function's
/// rates within its recursion are scaled down to a sum of less than one.
std::vector<double> countEntries(const Graph &Calls,
                                 llvm::ArrayRef<double> Rate,
                                 llvm::ArrayRef<double> FromOutside);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_CALLFLOW_H
