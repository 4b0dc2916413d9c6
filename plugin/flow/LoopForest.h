//===- LoopForest.h - The loops of any graph --------------------*- C++ -*-===//
//
// Finds the nesting of loops in any graph. LLVM's LoopInfo does not suffice: it
// lists each block once for every loop around it, which is quadratic on a deep
// nest, and it knows only natural loops. It misses this one, which has two
// entries:
//
//   entry -> a, b      a -> b      b -> a, exit
//
// This is Havlak's algorithm, with Ramalingam's correction to keep it
// near-linear. Every cycle is in some loop, whose header is the first of its
// nodes that a depth-first search meets. Headers are visited innermost first.
// Each collects its loop by walking backward from its latches, and a union-find
// structure then collapses that loop into one node.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_LOOPFOREST_H
#define LINKTUNE_PLUGIN_FLOW_LOOPFOREST_H

#include "plugin/flow/Graph.h"

namespace linktune {

/// A loop is identified by the node number of its header.
class LoopForest {
public:
  explicit LoopForest(const Graph &G);

  /// The reachable nodes, in an order in which only back edges go backward.
  llvm::ArrayRef<unsigned> order() const { return Order; }
  bool isReachable(unsigned Node) const { return Rank[Node] != None; }

  /// Whether \p Edge goes to the header of a loop from inside that loop.
  bool isBackEdge(unsigned Edge) const { return Back[Edge]; }
  bool isHeader(unsigned Node) const { return Header[Node]; }

  /// Whether every loop is entered only through its header.
  bool isReducible() const { return Reducible; }

  /// The innermost loop that \p Node is in, or None.
  unsigned loopOf(unsigned Node) const {
    return Header[Node] ? Node : Outer[Node];
  }
  /// The loop around \p Loop, or None.
  unsigned parent(unsigned Loop) const { return Outer[Loop]; }
  /// How many loops \p Node is in.
  unsigned depth(unsigned Node) const { return Depth[Node]; }
  unsigned maxDepth() const { return MaxDepth; }

  /// How many nodes \p Loop has, with those of the loops inside it.
  unsigned size(unsigned Loop) const { return Size[Loop]; }
  bool contains(unsigned Loop, unsigned Node) const {
    return isReachable(Node) && Rank[Node] - Rank[Loop] < Size[Loop];
  }

  /// Whether \p Edge leaves the innermost loop of its source.
  bool isExit(unsigned Edge) const { return Exit[Edge]; }

  /// Whether \p Node is where flow is imagined to leave a loop that no edge
  /// leaves: the first of its latches.
  bool isImaginedExit(unsigned Node) const { return ImaginedExit[Node]; }

private:
  struct Search;
  Search search(const Graph &G);
  void findLoops(const Graph &G, const Search &S);
  void measureLoops(const Graph &G);
  void findExits(const Graph &G);

  std::vector<unsigned> Order, Outer, Depth, Size;
  /// A numbering in which each loop is a range that starts with its header.
  std::vector<unsigned> Rank;
  std::vector<bool> Header, ImaginedExit, Back, Exit;
  unsigned MaxDepth = 0;
  bool Reducible = true;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_LOOPFOREST_H
