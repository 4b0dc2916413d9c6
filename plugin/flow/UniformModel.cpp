//===- UniformModel.cpp - The classic estimate ----------------------------===//

#include "plugin/flow/UniformModel.h"
#include "plugin/flow/Frequency.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

namespace {

/// Needs a reducible graph without repeated edges. With w >= 1, MaxFrequency
/// keeps the depth of loops under 40.
class UniformModel {
public:
  UniformModel(const Graph &G, double LoopWeight)
      : G(G), Loops(G), LoopWeight(LoopWeight), Result(G),
        Members(G.numNodes()), PathEdge(G.numNodes(), None),
        Reserve(G.numEdges()), Fixed(G.numEdges()), Needed(G.numNodes()) {}

  Flow run() &&;

private:
  void findShortestPaths();
  void shareExits(unsigned Loop, double Entering);
  void branch(unsigned Node);

  const Graph &G;
  const LoopForest Loops;
  const double LoopWeight;
  Flow Result;
  /// The nodes of each loop, nearest to its header first.
  std::vector<std::vector<unsigned>> Members;
  /// The last edge of the shortest path to each node.
  std::vector<unsigned> PathEdge;
  std::vector<double> Reserve;
  /// The exit edges whose flow has already been set by some loop.
  std::vector<bool> Fixed;
  /// Scratch: the flow that a loop's exits need to reach each node.
  std::vector<double> Needed;
};

} // namespace

/// A header dominates its loop, so one search from the entry finds the shortest
/// paths from every header.
void UniformModel::findShortestPaths() {
  std::vector<unsigned> Nearest = {0};
  for (size_t I = 0; I != Nearest.size(); ++I) {
    unsigned Node = Nearest[I];
    for (unsigned L = Loops.loopOf(Node); L != None; L = Loops.parent(L))
      Members[L].push_back(Node);
    for (unsigned Edge : G.edges(Node)) {
      unsigned To = G.target(Edge);
      if (To != 0 && PathEdge[To] == None) {
        PathEdge[To] = Edge;
        Nearest.push_back(To);
      }
    }
  }
}

void UniformModel::shareExits(unsigned Loop, double Entering) {
  double Rest = Entering;
  SmallVector<unsigned> Open;
  for (unsigned Node : Members[Loop]) {
    if (Loops.isImaginedExit(Node) && Loops.parent(Loop) == None)
      Needed[Node] = Result.Exit[Node] = Entering;
    for (unsigned Edge : G.edges(Node)) {
      if (Fixed[Edge])
        Rest -= Result.Edge[Edge];
      else if (!Loops.contains(Loop, G.target(Edge)))
        Open.push_back(Edge);
    }
    if (Loops.parent(Loop) != None)
      Rest -= Result.Exit[Node];
  }

  // An exit may lie on the path to an outer loop's exit, and must then carry at
  // least what was reserved for that.
  llvm::sort(Open, [&](unsigned A, unsigned B) {
    return std::pair(Reserve[A], B) > std::pair(Reserve[B], A);
  });
  for (auto [Index, Edge] : enumerate(Open)) {
    double Share = std::max(Reserve[Edge], Rest / (Open.size() - Index));
    Rest -= Result.Edge[Edge] = Share;
    Fixed[Edge] = true;
    Needed[G.source(Edge)] += Share;
  }

  for (unsigned Node : reverse(Members[Loop])) {
    double Amount = std::exchange(Needed[Node], 0);
    if (Node == Loop)
      break;
    Reserve[PathEdge[Node]] += Amount;
    Needed[G.source(PathEdge[Node])] += Amount;
  }
}

void UniformModel::branch(unsigned Node) {
  if (G.successors(Node).empty())
    Result.Exit[Node] = Result.Node[Node];
  double Rest = Result.Node[Node] - Result.Exit[Node];
  unsigned NumOpen = 0;
  for (unsigned Edge : G.edges(Node)) {
    Rest -= Fixed[Edge] ? Result.Edge[Edge] : Reserve[Edge];
    NumOpen += !Fixed[Edge];
  }
  for (unsigned Edge : G.edges(Node)) {
    if (!Fixed[Edge])
      Result.Edge[Edge] = Reserve[Edge] + std::max(Rest, 0.0) / NumOpen;
    if (!Loops.isBackEdge(Edge))
      Result.Node[G.target(Edge)] += Result.Edge[Edge];
  }
}

Flow UniformModel::run() && {
  findShortestPaths();
  Result.Node[0] = 1;
  for (unsigned Node : Loops.order()) {
    if (Loops.isHeader(Node)) {
      shareExits(Node, Result.Node[Node]);
      Result.Node[Node] *= LoopWeight + 1;
    }
    branch(Node);
  }
  return std::move(Result);
}

static Flow estimateByOdds(const Graph &G, double LoopWeight) {
  LoopForest Loops(G);
  Odds Ways(G);
  for (unsigned Node : Loops.order()) {
    Ways.Exit[Node] = 1;
    for (unsigned Edge : G.edges(Node))
      Ways.Edge[Edge] =
          Loops.depth(Node) && !Loops.isExit(Edge) ? LoopWeight : 1;
  }
  return computeFlow(G, Loops, Ways);
}

Flow linktune::estimateUniformly(const Graph &G, const LoopForest &Loops,
                                 double LoopWeight) {
  if (Loops.maxDepth())
    LoopWeight = std::min(LoopWeight,
                          std::pow(MaxFrequency, 1.0 / Loops.maxDepth()) - 1);

  // The model is defined on distinct successors. Repeated edges share their
  // flow evenly.
  Graph Simple;
  std::vector<unsigned> SimpleEdge(G.numEdges()), Repeats;
  std::vector<unsigned> LastEdgeTo(G.numNodes(), None);
  for (unsigned Node : G.nodes()) {
    SmallVector<unsigned> Distinct;
    for (unsigned Edge : G.edges(Node)) {
      unsigned &Last = LastEdgeTo[G.target(Edge)];
      if (Last == None || Last < Simple.numEdges()) {
        Last = Repeats.size();
        Repeats.push_back(0);
        Distinct.push_back(G.target(Edge));
      }
      ++Repeats[SimpleEdge[Edge] = Last];
    }
    Simple.addNode(Distinct);
  }

  Flow Result = Loops.isReducible() && LoopWeight >= 1
                    ? UniformModel(Simple, LoopWeight).run()
                    : estimateByOdds(Simple, LoopWeight);
  std::vector<double> Shared = std::move(Result.Edge);
  Result.Edge.clear();
  for (unsigned Edge : SimpleEdge)
    Result.Edge.push_back(Shared[Edge] / Repeats[Edge]);
  return Result;
}
