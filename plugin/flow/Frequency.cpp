//===- Frequency.cpp - From the odds of branches to a flow ----------------===//

#include "plugin/flow/Frequency.h"
#include "plugin/flow/MarkovChain.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace linktune;

static constexpr double Leak = 1 / MaxFrequency;

/// Turns odds into probabilities that add up to 1 - Leak at each node.
static Odds normalise(const Graph &G, const LoopForest &Loops, Odds Ways) {
  for (unsigned Node : Loops.order()) {
    bool CanExit = G.successors(Node).empty() || Loops.isImaginedExit(Node);
    double &Exit = Ways.Exit[Node];
    double Sum = Exit = CanExit ? Exit : 0;
    for (unsigned Edge : G.edges(Node))
      Sum += Ways.Edge[Edge];
    double Even = 1.0 / (G.successors(Node).size() + CanExit);
    auto Share = [&](double X) {
      return (Sum > 0 ? X / Sum : Even) * (1 - Leak);
    };
    for (unsigned Edge : G.edges(Node))
      Ways.Edge[Edge] = Share(Ways.Edge[Edge]);
    if (CanExit)
      Exit = Share(Exit);
  }
  return Ways;
}

/// Sends \p Stranded, which has entered each node but not left, to the exits.
static void drain(const Graph &G, const LoopForest &Loops,
                  std::vector<double> Stranded, Flow &Result) {
  std::vector<SmallVector<unsigned, 2>> Incoming(G.numNodes());
  std::vector<unsigned> Nearest, WayOut(G.numNodes(), None);
  std::vector<bool> Seen(G.numNodes());
  for (unsigned Node : Loops.order()) {
    for (unsigned Edge : G.edges(Node))
      Incoming[G.target(Edge)].push_back(Edge);
    if (G.successors(Node).empty() || Loops.isImaginedExit(Node)) {
      Nearest.push_back(Node);
      Seen[Node] = true;
    }
  }
  for (size_t I = 0; I != Nearest.size(); ++I) {
    for (unsigned Edge : Incoming[Nearest[I]]) {
      unsigned From = G.source(Edge);
      if (Seen[From])
        continue;
      Seen[From] = true;
      WayOut[From] = Edge;
      Nearest.push_back(From);
    }
  }

  for (unsigned Node : reverse(Nearest)) {
    unsigned Edge = WayOut[Node];
    if (Edge == None) {
      Result.Exit[Node] += Stranded[Node];
      continue;
    }
    Result.Edge[Edge] += Stranded[Node];
    Stranded[G.target(Edge)] += Stranded[Node];
  }
}

Flow linktune::computeFlow(const Graph &G, const LoopForest &Loops,
                           const Odds &Ways) {
  Odds Probability = normalise(G, Loops, Ways);
  MarkovChain Chain(G.numNodes());
  Chain.addStart(0, 1);
  for (unsigned Node : G.nodes()) {
    if (!Loops.isReachable(Node)) {
      Chain.addEnd(Node, 1);
      continue;
    }
    Chain.addEnd(Node, Leak + Probability.Exit[Node]);
    for (unsigned Edge : G.edges(Node))
      Chain.addStep(Node, G.target(Edge), Probability.Edge[Edge]);
  }
  auto [Visits, Stranded] = std::move(Chain).solve();

  Flow Result(G);
  for (unsigned Node : Loops.order()) {
    Stranded[Node] += Visits[Node] * Leak;
    Result.Exit[Node] = Visits[Node] * Probability.Exit[Node];
    for (unsigned Edge : G.edges(Node))
      Result.Edge[Edge] = Visits[Node] * Probability.Edge[Edge];
  }
  drain(G, Loops, std::move(Stranded), Result);

  Result.Node = Result.Exit;
  for (unsigned Edge : G.edges())
    Result.Node[G.source(Edge)] += Result.Edge[Edge];
  return Result;
}
