//===- LoopForest.cpp - The loops of any graph ----------------------------===//

#include "plugin/flow/LoopForest.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <numeric>

using namespace llvm;
using namespace linktune;

namespace {

/// A union-find structure in which the caller chooses each set's
/// representative.
class NamedSets {
public:
  explicit NamedSets(unsigned N) : Up(N) { std::iota(Up.begin(), Up.end(), 0); }

  unsigned find(unsigned Node) {
    while (Up[Node] != Node)
      Node = Up[Node] = Up[Up[Node]];
    return Node;
  }
  void merge(unsigned Name, unsigned Into) { Up[Name] = Into; }

private:
  std::vector<unsigned> Up;
};

} // namespace

struct LoopForest::Search {
  std::vector<unsigned> Preorder;
  /// Each edge, listed at the nearest common ancestor of its two ends.
  std::vector<SmallVector<unsigned, 2>> EdgesBelow;
};

LoopForest::LoopForest(const Graph &G)
    : Outer(G.numNodes(), None), Depth(G.numNodes()), Size(G.numNodes(), 1),
      Rank(G.numNodes(), None), Header(G.numNodes()),
      ImaginedExit(G.numNodes()), Back(G.numEdges()), Exit(G.numEdges()) {
  findLoops(G, search(G));
  measureLoops(G);
  findExits(G);
}

LoopForest::Search LoopForest::search(const Graph &G) {
  Search S;
  S.EdgesBelow.resize(G.numNodes());
  std::vector<bool> Seen(G.numNodes());
  // A finished node joins its parent, so a set is named by its nearest
  // ancestor on the stack.
  NamedSets Ancestor(G.numNodes());
  // Each node on the way here, and its next edge.
  SmallVector<std::pair<unsigned, unsigned>> Stack;
  auto Enter = [&](unsigned Node) {
    Seen[Node] = true;
    S.Preorder.push_back(Node);
    Stack.emplace_back(Node, G.firstEdge(Node));
  };

  Enter(0);
  while (!Stack.empty()) {
    unsigned Node = Stack.back().first, Edge = Stack.back().second++;
    if (Edge == G.firstEdge(Node + 1)) {
      Order.push_back(Node);
      Stack.pop_back();
      if (!Stack.empty())
        Ancestor.merge(Node, Stack.back().first);
      continue;
    }
    unsigned To = G.target(Edge);
    unsigned Common = Seen[To] ? Ancestor.find(To) : Node;
    S.EdgesBelow[Common].push_back(Edge);
    Back[Edge] = Common == To;
    if (!Seen[To])
      Enter(To);
  }
  std::reverse(Order.begin(), Order.end());
  return S;
}

void LoopForest::findLoops(const Graph &G, const Search &S) {
  // A finished loop is collapsed into its header. An edge is added only when
  // the nearest common ancestor of its ends is visited, so a walk back from a
  // latch cannot leave the header's subtree.
  NamedSets Collapsed(G.numNodes());
  std::vector<SmallVector<unsigned, 2>> Predecessors(G.numNodes());
  SmallVector<unsigned> Work;
  for (unsigned Node : reverse(S.Preorder)) {
    for (unsigned Edge : S.EdgesBelow[Node]) {
      if (Back[Edge]) {
        Header[Node] = true;
        Work.push_back(G.source(Edge));
        continue;
      }
      unsigned Entered = Collapsed.find(G.target(Edge));
      Reducible &= Entered == G.target(Edge);
      Predecessors[Entered].push_back(G.source(Edge));
    }
    while (!Work.empty()) {
      unsigned Member = Collapsed.find(Work.pop_back_val());
      if (Member == Node)
        continue;
      Outer[Member] = Node;
      Collapsed.merge(Member, Node);
      append_range(Work, Predecessors[Member]);
    }
  }
}

void LoopForest::measureLoops(const Graph &G) {
  for (unsigned Node : reverse(Order))
    if (Outer[Node] != None)
      Size[Outer[Node]] += Size[Node];

  std::vector<unsigned> NextInside(G.numNodes());
  unsigned NextOutside = 0;
  for (unsigned Node : Order) {
    bool Nested = Outer[Node] != None;
    unsigned &Next = Nested ? NextInside[Outer[Node]] : NextOutside;
    Rank[Node] = Next;
    Next += Size[Node];
    NextInside[Node] = Rank[Node] + 1;
    Depth[Node] = (Nested ? Depth[Outer[Node]] : 0) + Header[Node];
    MaxDepth = std::max(MaxDepth, Depth[Node]);
  }
}

void LoopForest::findExits(const Graph &G) {
  // Only an outermost loop can lack an exit: any other leads to its parent's
  // latch.
  std::vector<unsigned> Outermost(G.numNodes(), None);
  std::vector<bool> HasExit(G.numNodes());
  for (unsigned Node : Order) {
    if (loopOf(Node) == None)
      continue;
    unsigned Top = Outer[Node] == None ? Node : Outermost[Outer[Node]];
    Outermost[Node] = Top;
    for (unsigned Edge : G.edges(Node)) {
      Exit[Edge] = !contains(loopOf(Node), G.target(Edge));
      if (!contains(Top, G.target(Edge)))
        HasExit[Top] = true;
    }
  }
  for (unsigned Edge : G.edges()) {
    unsigned Loop = G.target(Edge);
    if (Back[Edge] && Outer[Loop] == None && !HasExit[Loop])
      HasExit[Loop] = ImaginedExit[G.source(Edge)] = true;
  }
}
