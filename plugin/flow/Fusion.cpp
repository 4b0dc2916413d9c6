//===- Fusion.cpp - Combines samples with a prediction --------------------===//

#include "plugin/flow/Fusion.h"
#include <algorithm>

using namespace linktune;

double linktune::priorStrength(uint64_t TotalCount) {
  constexpr double Weakest = 0.25, Strongest = 16;
  return std::clamp(UnitPriorCount / (TotalCount + 1.0), Weakest, Strongest);
}

Fused linktune::fuse(const Graph &G, const LoopForest &Loops, const Odds &Prior,
                     double Strength, const Observations &Seen) {
  Odds Posterior(G);
  for (unsigned Node : G.nodes())
    Posterior.Exit[Node] = Strength * Prior.Exit[Node];
  for (unsigned Edge : G.edges())
    Posterior.Edge[Edge] = Strength * Prior.Edge[Edge] + Seen.Edge[Edge];
  Flow PerCall = computeFlow(G, Loops, Posterior);

  // A burst of the recorder may begin inside a loop, which makes the entry
  // count the least reliable of all. So the scale is fitted to every count.
  double Observed = Seen.Entry, Predicted = 1;
  for (unsigned Node : Loops.order()) {
    double Count = 0;
    for (unsigned Edge : G.edges(Node))
      Count += Seen.Edge[Edge];
    Observed += Count;
    Predicted += Count > 0 ? PerCall.Node[Node] : 0;
  }
  return {std::move(PerCall), Observed / Predicted};
}
