//===- SampleFit.h - How often code ran, from a timer's samples -*- C++ -*-===//
//
// A timer shows where time went, and the optimiser needs counts. A block's
// samples are its count times its cost, but the cost is known only roughly: a
// load that misses the cache takes a hundred times as long as one that hits.
//
// Counts, however, obey constraints. Flow is conserved, and a function is
// entered as often as it is called. Call chains, if they were recorded, show
// which calls those were. For example, if the blocks before and after a call
// have few samples, then many samples on a load in the callee's entry block
// must be a stall, and not a high count.
//
// So each function is modelled as a Markov chain, whose unknowns are its entry
// count and the odds of its branches. Any odds give a conserved flow. Gradient
// descent finds those that make the samples most likely, under heavy-tailed
// noise and a weak prior. Each round solves each chain twice, and the number of
// rounds is fixed, so the cost is near-linear.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_SAMPLEFIT_H
#define LINKTUNE_PLUGIN_FLOW_SAMPLEFIT_H

#include "plugin/flow/Graph.h"
#include <map>

namespace linktune {

struct SampledFunction {
  /// A piece of a node's code. It is expected to get Cost samples each time the
  /// node runs, and it got Samples in all.
  struct Reading {
    unsigned Node;
    double Cost, Samples;
    /// Whether the cost is a rough guess, as for a load that may miss.
    bool MayStall = false;
  };
  /// Each run of Node enters the function whose index is Callee.
  struct Call {
    unsigned Node, Callee;
  };
  /// A call that would show in call chains. Chains maps the index of each
  /// possible callee to the number of chains that enter it from here. Each such
  /// callee must have some chain that leads into it.
  struct Site {
    unsigned Node;
    bool IsDirect;
    std::map<unsigned, double> Chains;
  };

  Graph G;
  /// For each edge, the logarithm of its odds before any sample is seen.
  std::vector<double> Prior;
  std::vector<Reading> Readings;
  std::vector<Call> Calls;
  std::vector<Site> Sites;
  /// How many call chains lead into it, from anywhere.
  double Chains = 0;
};

/// A conserved flow for each of \p Functions. Each may also have callers that
/// are not among them.
std::vector<Flow> fitSamples(llvm::ArrayRef<SampledFunction> Functions);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_SAMPLEFIT_H
