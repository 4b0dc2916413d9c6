//===- BranchOdds.cpp - From branch weights to odds and a flow ------------===//

#include "plugin/analysis/BranchOdds.h"
#include "plugin/analysis/Counts.h"
#include "llvm/IR/Instructions.h"
#include <numeric>

using namespace llvm;
using namespace linktune;

void linktune::setOdds(const Graph &G, unsigned Node,
                       ArrayRef<uint32_t> Weights, Odds &Ways) {
  double Sum = std::accumulate(Weights.begin(), Weights.end(), 0.0);
  if (Sum > 0 && Weights.size() == G.successors(Node).size())
    for (auto [Edge, Weight] : zip(G.edges(Node), Weights))
      Ways.Edge[Edge] = Weight / Sum;
}

void linktune::neverUnwind(const ControlFlow &CFG, unsigned Node, Odds &Ways) {
  if (isa<InvokeInst>(CFG.block(Node).getTerminator()))
    setOdds(CFG.graph(), Node, {1, 0}, Ways);
}

Flow linktune::flowOfWeights(const ControlFlow &CFG) {
  const Graph &G = CFG.graph();
  Odds Ways(G);
  for (unsigned Node : G.nodes()) {
    for (unsigned Edge : G.edges(Node))
      Ways.Edge[Edge] = 1.0 / G.successors(Node).size();
    Ways.Exit[Node] = ImaginedExitOdds;
    neverUnwind(CFG, Node, Ways);
    setOdds(G, Node, branchWeights(*CFG.block(Node).getTerminator()), Ways);
  }
  return computeFlow(G, CFG.loops(), Ways);
}
