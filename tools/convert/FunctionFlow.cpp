//===- FunctionFlow.cpp - How often a function's code ran -----------------===//

#include "tools/convert/FunctionFlow.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

using namespace llvm;
using namespace linktune;

/// Reach needs the square of this many bits. In a larger function, every
/// location is treated as split, not copied.
constexpr size_t MaxPiecesForReach = 20000;

FunctionFlow::FunctionFlow(ArrayRef<Edge> Edges, CodeAddress Entry) {
  cut(Edges);
  if (Pieces.size() > MaxPiecesForReach)
    return;
  Graph Successors = connect(Edges);
  Reach.resize(Pieces.size());
  for (const Piece &P : piecesIn(Entry, Entry + 1))
    findReach(Successors, indexOf(&P));
  // The entry to a long-running loop may not have been recorded, so also search
  // from every other piece.
  for (unsigned I = 0; I < Pieces.size(); ++I)
    findReach(Successors, I);
  findLoops(Successors);
}

void FunctionFlow::cut(ArrayRef<Edge> Edges) {
  std::map<CodeAddress, int64_t> Changes;
  for (const Edge &E : Edges) {
    Changes[E.From.Begin] += E.Count;
    Changes[E.From.end()] -= E.Count;
  }
  Piece Current = {0, 0, 0};
  for (auto [Address, Change] : Changes) {
    if (Current.Count)
      Pieces.push_back({Current.Begin, Address, Current.Count});
    Current = {Address, 0, Current.Count + Change};
  }
  for (const Edge &E : Edges) {
    bool Jumps = E.From.Exit == Transfer::Direct && E.To != E.From.end() &&
                 !piecesIn(E.To, E.To + 1).empty();
    for (const Piece &P : piecesIn(E.From.last(), E.From.end())) {
      Pieces[indexOf(&P)].EndsInTest = E.From.Exit == Transfer::Conditional;
      Pieces[indexOf(&P)].Jump = Jumps ? E.From.last() : 0;
    }
  }
}

ArrayRef<FunctionFlow::Piece> FunctionFlow::piecesIn(CodeAddress Begin,
                                                     CodeAddress End) const {
  ArrayRef<Piece> All = Pieces;
  return ArrayRef(partition_point(
                      All, [&](const Piece &P) { return P.End <= Begin; }),
                  All.end())
      .take_while([&](const Piece &P) { return P.Begin < End; });
}

/// Finds indirect jumps that are copies of one another, as in a threaded
/// interpreter, by their having a target in common. Their edges are left out of
/// the graph, because like back edges they start a new iteration.
static DenseSet<CodeAddress> findCopiedJumps(ArrayRef<Edge> Edges) {
  DenseMap<CodeAddress, CodeAddress> JumpTo;
  DenseSet<CodeAddress> Copied;
  for (const Edge &E : Edges) {
    if (E.From.Exit != Transfer::Indirect)
      continue;
    CodeAddress First = JumpTo.try_emplace(E.To, E.From.last()).first->second;
    if (First != E.From.last()) {
      Copied.insert(First);
      Copied.insert(E.From.last());
    }
  }
  return Copied;
}

FunctionFlow::Graph FunctionFlow::connect(ArrayRef<Edge> Edges) const {
  DenseSet<CodeAddress> Copied = findCopiedJumps(Edges);
  Graph Successors(Pieces.size());
  auto Join = [&](const Piece &From, const Piece &To) {
    auto &List = Successors[indexOf(&From)];
    if (!is_contained(List, indexOf(&To)))
      List.push_back(indexOf(&To));
  };
  for (const Edge &E : Edges) {
    ArrayRef<Piece> Run = piecesIn(E.From.Begin, E.From.end());
    if (Run.empty())
      continue;
    for (auto [From, To] : zip(Run, Run.drop_front()))
      Join(From, To);
    if (E.From.Exit == Transfer::Return || Copied.contains(E.From.last()))
      continue;
    CodeAddress Next = E.From.Exit == Transfer::Call ? E.From.end() : E.To;
    for (const Piece &To : piecesIn(Next, Next + 1))
      Join(Run.back(), To);
  }
  return Successors;
}

/// A depth-first search. An edge to a piece that is still on the stack closes a
/// loop, and adds nothing because that piece's set is as yet empty.
void FunctionFlow::findReach(const Graph &Successors, unsigned Root) {
  SmallVector<std::pair<unsigned, unsigned>> Stack;
  auto Visit = [&](unsigned Node) {
    if (!Reach[Node].empty())
      return;
    Reach[Node].resize(Pieces.size());
    Stack.push_back({Node, 0});
  };
  Visit(Root);
  while (!Stack.empty()) {
    auto &[Node, Visited] = Stack.back();
    if (Visited < Successors[Node].size()) {
      Visit(Successors[Node][Visited++]);
      continue;
    }
    for (unsigned Next : Successors[Node])
      Reach[Node] |= Reach[Next];
    Reach[Node].set(Node);
    Stack.pop_back();
  }
}

void FunctionFlow::findLoops(const Graph &Successors) {
  Graph Predecessors(Pieces.size());
  for (auto [From, List] : enumerate(Successors))
    for (unsigned To : List)
      Predecessors[To].push_back(From);

  // A loop consists of the pieces that its header reaches and that lead back to
  // the header.
  Loops.resize(Pieces.size());
  for (unsigned Header = 0; Header < Pieces.size(); ++Header) {
    auto Work = Predecessors[Header];
    while (!Work.empty()) {
      unsigned Node = Work.pop_back_val();
      if (!Reach[Header][Node] ||
          (!Loops[Node].empty() && Loops[Node].back() == Header))
        continue;
      Loops[Node].push_back(Header);
      append_range(Work, Predecessors[Node]);
    }
  }
}

bool FunctionFlow::areCopies(const Occurrence &A, const Occurrence &B) const {
  if (Reach.empty())
    return false;
  unsigned First = indexOf(A.In), Second = indexOf(B.In);
  if (Reach[Second][First])
    std::swap(First, Second);
  if (!Reach[First][Second])
    return true;

  auto IsWithin = [&](unsigned Inner, unsigned Outer) {
    return std::includes(Loops[Inner].begin(), Loops[Inner].end(),
                         Loops[Outer].begin(), Loops[Outer].end());
  };
  if (IsWithin(First, Second))
    return false;
  return !IsWithin(Second, First) || (A.IsTest && B.IsTest);
}

uint64_t
FunctionFlow::executions(MutableArrayRef<Occurrence> Occurrences) const {
  // The sum over any set of mutual copies is a lower bound. Choose the set
  // greedily, largest first, so that the result is at least the largest count.
  sort(Occurrences, [](const Occurrence &A, const Occurrence &B) {
    return std::tie(A.Count, A.IsTest, A.In) >
           std::tie(B.Count, B.IsTest, B.In);
  });
  SmallVector<Occurrence> Chosen;
  uint64_t Sum = 0;
  for (const Occurrence &O : Occurrences)
    if (all_of(Chosen, [&](const Occurrence &C) { return areCopies(C, O); })) {
      Chosen.push_back(O);
      Sum += O.Count;
    }
  return Sum;
}
