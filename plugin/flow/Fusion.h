//===- Fusion.h - Weighs samples against an estimate ------------*- C++ -*-===//
//
// The estimate is a Dirichlet prior: at each branch it counts as a few
// observations, shared out as it predicts, and the samples are added to those.
// Thousands of samples drown it; three barely move it; and an edge without
// samples is as unlikely as the number of samples beside it can prove.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_FUSION_H
#define LINKTUNE_PLUGIN_FLOW_FUSION_H

#include "plugin/flow/Frequency.h"

namespace linktune {

/// A profile whose counts add up to this is plentiful: a count of zero in it
/// outweighs the estimate. Recording a second of a program gives five times
/// more.
constexpr double PlentifulCount = 1e7;

/// How many observations the estimate is worth in a profile whose counts add up
/// to \p TotalCount. A short recording has missed whole phases of the program,
/// so there a zero says less than it does in a long one.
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
  /// The number of calls at which that flow is as large as what was observed.
  double Entry;
};

/// \p Prior holds probabilities.
Fused fuse(const Graph &G, const LoopForest &Loops, const Odds &Prior,
           double Strength, const Observations &Seen);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_FUSION_H
