//===- Fusion.h - Combines samples with a prediction ------------*- C++ -*-===//
//
// Samples are reliable where there are many, and say little where there are
// few. This treats the predicted odds of each branch as a Dirichlet prior: the
// prediction counts as a few observations, and the samples are added to them.
// With a strength of 10 and a prediction of 70%:
//
//   samples 0 : 2       give odds of 7 : 5
//   samples 0 : 2000    give odds of 7 : 2003
//
// So an edge without samples is never impossible, but it becomes rarer as the
// other edges get more. The combined odds are solved for a flow, at near-linear
// cost, and the entry count is chosen to scale that flow to the samples. See
// docs/internals/estimate.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_FUSION_H
#define LINKTUNE_PLUGIN_FLOW_FUSION_H

#include "plugin/flow/Frequency.h"

namespace linktune {

/// The total count at which the prior is worth one observation. In a larger
/// profile, a count of zero outweighs the prediction. Recording a program for a
/// second gives about five times this total.
constexpr double UnitPriorCount = 1e7;

/// How many observations the prediction is worth in a profile whose counts add
/// up to \p TotalCount. A short recording may have missed whole phases of the
/// program, so a zero in it says less than in a long one.
double priorStrength(uint64_t TotalCount);

/// What a profile says of one function.
struct Observations {
  double Entry = 0;
  /// Zero for the edges of a node that does not branch.
  std::vector<double> Edge;
};

struct Fused {
  /// The flow of one call.
  Flow PerCall;
  /// The entry count that scales that flow to the size of the samples.
  double Entry;
};

/// \p Prior holds probabilities.
Fused fuse(const Graph &G, const LoopForest &Loops, const Odds &Prior,
           double Strength, const Observations &Seen);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_FUSION_H
