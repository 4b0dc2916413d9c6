//===- Graph.h - Directed graphs with numbered edges ------------*- C++ -*-===//
//
// The graph type on which the solvers in this folder work, so that they need no
// IR, and the type of a flow over such a graph.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_GRAPH_H
#define LINKTUNE_PLUGIN_FLOW_GRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include <vector>

namespace linktune {

/// Stands for no node, edge, loop or other index.
constexpr unsigned None = ~0U;

/// A graph whose nodes and edges are numbered from zero, so that whatever is
/// known of them fits in vectors. Node 0 is the entry. Edges may repeat.
class Graph {
public:
  /// Adds the next node. Its successors may be nodes that are still to come.
  unsigned addNode(llvm::ArrayRef<unsigned> Successors) {
    Targets.insert(Targets.end(), Successors.begin(), Successors.end());
    Sources.resize(Targets.size(), numNodes());
    FirstEdge.push_back(Targets.size());
    return numNodes() - 1;
  }

  unsigned numNodes() const { return FirstEdge.size() - 1; }
  unsigned numEdges() const { return Targets.size(); }
  auto nodes() const { return llvm::seq(0U, numNodes()); }
  auto edges() const { return llvm::seq(0U, numEdges()); }

  /// The edges that leave \p Node, which are consecutive, in successor order.
  auto edges(unsigned Node) const {
    return llvm::seq(FirstEdge[Node], FirstEdge[Node + 1]);
  }
  unsigned firstEdge(unsigned Node) const { return FirstEdge[Node]; }
  llvm::ArrayRef<unsigned> successors(unsigned Node) const {
    return llvm::ArrayRef(Targets).slice(FirstEdge[Node],
                                         FirstEdge[Node + 1] - FirstEdge[Node]);
  }

  unsigned source(unsigned Edge) const { return Sources[Edge]; }
  unsigned target(unsigned Edge) const { return Targets[Edge]; }

private:
  std::vector<unsigned> FirstEdge = {0};
  std::vector<unsigned> Sources, Targets;
};

/// A weight for each node and each edge of a graph. It is conserved when what
/// enters each node, its weight, and what leaves it are equal.
struct Flow {
  explicit Flow(const Graph &G)
      : Node(G.numNodes()), Edge(G.numEdges()), Exit(G.numNodes()) {}

  std::vector<double> Node, Edge;
  /// What leaves the graph at each node: all the weight of a node without
  /// successors, and some at the imagined exit of a loop that has no other.
  std::vector<double> Exit;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_GRAPH_H
