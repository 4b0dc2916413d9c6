//===- CallFlow.cpp - Entry counts over a call graph ----------------------===//

#include "plugin/flow/CallFlow.h"
#include "plugin/flow/LoopForest.h"
#include "plugin/flow/MarkovChain.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace linktune;

/// The most recursive calls that a function makes per entry. A recursion then
/// has at most ten entries for each call from outside it.
static constexpr double MaxRecursiveRate = 0.9;

std::vector<SmallVector<unsigned, 1>>
linktune::findComponents(const Graph &Calls) {
  // The components are the outermost loops of the graph, once it has a root
  // that calls every function.
  auto Shifted = [](auto Nodes) {
    return to_vector(map_range(Nodes, [](unsigned N) { return N + 1; }));
  };
  Graph Rooted;
  Rooted.addNode(Shifted(Calls.nodes()));
  for (unsigned Node : Calls.nodes())
    Rooted.addNode(Shifted(Calls.successors(Node)));
  LoopForest Loops(Rooted);

  std::vector<SmallVector<unsigned, 1>> Components;
  std::vector<unsigned> ComponentOf(Rooted.numNodes());
  for (unsigned Node : Loops.order().drop_front()) {
    unsigned Outer = Loops.parent(Node);
    ComponentOf[Node] = Outer == None ? Components.size() : ComponentOf[Outer];
    if (Outer == None)
      Components.emplace_back();
    Components[ComponentOf[Node]].push_back(Node - 1);
  }
  return Components;
}

std::vector<double> linktune::countEntries(const Graph &Calls,
                                           ArrayRef<double> Rate,
                                           ArrayRef<double> FromOutside) {
  std::vector<double> Entries(FromOutside);
  // The number of each function within the component at hand.
  std::vector<unsigned> State(Calls.numNodes(), None);
  for (ArrayRef<unsigned> Members : findComponents(Calls)) {
    for (auto [Number, Node] : enumerate(Members))
      State[Node] = Number;
    auto IsRecursive = [&](unsigned Edge) {
      return State[Calls.target(Edge)] != None;
    };

    MarkovChain Chain(Members.size());
    for (unsigned Node : Members) {
      double Sum = 0;
      for (unsigned Edge : Calls.edges(Node))
        Sum += IsRecursive(Edge) ? Rate[Edge] : 0;
      double Scale = Sum > MaxRecursiveRate ? MaxRecursiveRate / Sum : 1;
      for (unsigned Edge : Calls.edges(Node))
        if (IsRecursive(Edge))
          Chain.addStep(State[Node], State[Calls.target(Edge)],
                        Rate[Edge] * Scale);
      Chain.addEnd(State[Node], 1 - Sum * Scale);
      Chain.addStart(State[Node], Entries[Node]);
    }
    auto [Visits, Unfinished] = std::move(Chain).solve();

    for (auto [Number, Node] : enumerate(Members)) {
      Entries[Node] =
          std::min(Visits[Number] + Unfinished[Number], MaxEntryCount);
      for (unsigned Edge : Calls.edges(Node))
        if (!IsRecursive(Edge))
          Entries[Calls.target(Edge)] += Entries[Node] * Rate[Edge];
    }
    for (unsigned Node : Members)
      State[Node] = None;
  }
  return Entries;
}
