//===- Inference.cpp - A conserved flow from noisy counts -----------------===//

#include "plugin/flow/Inference.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Transforms/Utils/SampleProfileInference.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

using NodeCounts = std::vector<std::optional<double>>;

/// The conserved flow that is nearest to \p Counts.
static Flow fitFlow(const Graph &G, const LoopForest &Loops,
                    const NodeCounts &Counts, bool CallsAreCounted,
                    const std::vector<bool> &Unlikely) {
  // LLVM wants only reachable nodes, no repeated edges, and a way out of each.
  FlowFunction Problem;
  std::vector<unsigned> BlockOf(G.numNodes()), JumpOf(G.numEdges());
  std::vector<unsigned> Repeats;
  for (unsigned Node : Loops.order()) {
    FlowBlock &Block = Problem.Blocks.emplace_back();
    Block.Index = BlockOf[Node] = Problem.Blocks.size() - 1;
    Block.HasUnknownWeight = !Counts[Node];
    Block.Weight = std::llround(Counts[Node].value_or(0));
  }
  for (unsigned Node : Loops.order()) {
    SmallDenseMap<unsigned, unsigned> JumpTo;
    for (unsigned Edge : G.edges(Node)) {
      auto [It, IsNew] = JumpTo.try_emplace(G.target(Edge), Repeats.size());
      if (IsNew) {
        Problem.Jumps.push_back({BlockOf[Node], BlockOf[G.target(Edge)]});
        Problem.Jumps.back().IsUnlikely = Unlikely[Edge];
        // See CostJumpInc below.
        if (uint64_t Weight = Problem.Blocks[BlockOf[Node]].Weight;
            Weight && G.successors(Node).size() == 1) {
          Problem.Jumps.back().Weight = Weight;
          Problem.Jumps.back().HasUnknownWeight = false;
        }
        Repeats.push_back(0);
      }
      ++Repeats[JumpOf[Edge] = It->second];
    }
  }
  for (unsigned Node : Loops.order()) {
    if (!Loops.isImaginedExit(Node))
      continue;
    FlowBlock &Exit = Problem.Blocks.emplace_back();
    Exit.Index = Problem.Blocks.size() - 1;
    Problem.Jumps.push_back({BlockOf[Node], Exit.Index});
  }
  for (FlowJump &Jump : Problem.Jumps) {
    Problem.Blocks[Jump.Source].SuccJumps.push_back(&Jump);
    Problem.Blocks[Jump.Target].PredJumps.push_back(&Jump);
  }

  // The costs of changing a count are those of LLVM's own loader.
  ProfiParams Costs;
  Costs.EvenFlowDistribution = Costs.RebalanceUnknown = Costs.JoinIslands =
      true;
  Costs.CostBlockInc = 10;
  Costs.CostBlockDec = 20;
  Costs.CostBlockZeroInc = 11;
  Costs.CostBlockEntryInc = 40;
  // Lowering a measured entry count is expensive, however. Those calls did
  // happen, even if a throw or a longjmp kept them from returning. Without
  // them, a loop would seem to run for ever.
  Costs.CostBlockEntryDec = CallsAreCounted ? 40 : 10;
  // On a tie, prefer to change the count of a block that branches. Its count
  // may come from its test alone, some copies of which were folded away.
  Costs.CostJumpInc = Costs.CostJumpFTInc = 1;
  Costs.CostJumpDec = Costs.CostJumpFTDec = 1;
  applyFlowInference(Costs, Problem);

  Flow Result(G);
  for (unsigned Node : Loops.order()) {
    Result.Node[Node] = Problem.Blocks[BlockOf[Node]].Flow;
    for (unsigned Edge : G.edges(Node))
      Result.Edge[Edge] =
          double(Problem.Jumps[JumpOf[Edge]].Flow) / Repeats[JumpOf[Edge]];
  }
  return Result;
}

using Candidates = std::vector<SmallVector<double, 2>>;

/// Gives each node that has no count yet the median of its candidate counts in
/// \p Proposed. Returns whether any node got one.
static bool takeMedians(Candidates Proposed, NodeCounts &Counts) {
  bool Changed = false;
  for (auto [OfNode, Count] : zip(Proposed, Counts)) {
    if (Count || OfNode.empty())
      continue;
    llvm::sort(OfNode);
    Count = OfNode[OfNode.size() / 2];
    Changed = true;
  }
  return Changed;
}

/// Proposes counts for the nodes of lines that \p SoFar leaves under half their
/// count. This happens where a whole loop was copied: none of its nodes has a
/// line to itself, so the flow bypasses it. The shortfall goes to the copies
/// that have no count, and mostly to those that are deepest in loops.
static Candidates shareWhatIsLacking(const LoopForest &Loops,
                                     ArrayRef<SharedCount> Lines,
                                     const NodeCounts &Counts,
                                     const Flow &SoFar) {
  auto Guess = [&](unsigned Node) {
    return Counts[Node] ? 0
                        : std::ldexp(SoFar.Node[Node] + 1,
                                     3 * std::min(Loops.depth(Node), 16U));
  };
  Candidates Proposed(Counts.size());
  for (const SharedCount &Line : Lines) {
    double Lacking = Line.Count, Guessed = 0;
    for (unsigned Node : Line.Nodes) {
      Lacking -= SoFar.Node[Node];
      Guessed += Guess(Node);
    }
    for (unsigned Node : Line.Nodes)
      if (!Counts[Node] && Lacking > Line.Count / 2)
        Proposed[Node].push_back(SoFar.Node[Node] +
                                 Lacking * Guess(Node) / Guessed);
  }
  return Proposed;
}

/// The first nodes with counts on the paths from \p Start.
static BitVector countedNext(const Graph &G, const NodeCounts &Counts,
                             unsigned Start) {
  BitVector Seen(G.numNodes()), Counted(G.numNodes());
  SmallVector<unsigned> Work = {Start};
  while (!Work.empty()) {
    unsigned Node = Work.pop_back_val();
    if (Counts[Node])
      Counted.set(Node);
    else if (!Seen[Node])
      append_range(Work, G.successors(Node));
    Seen.set(Node);
  }
  return Counted;
}

/// Clears the branches that the solver split evenly because nothing told their
/// sides apart. An even split is kept if the sides lead to different nodes with
/// counts, since other odds would then contradict those counts.
static void forgetEvenSplits(const Graph &G, const NodeCounts &Counts,
                             Flow &Result) {
  for (unsigned Node : G.nodes()) {
    ArrayRef<unsigned> To = G.successors(Node);
    if (To.size() != 2)
      continue;
    double *Ways = &Result.Edge[G.firstEdge(Node)];
    if (Ways[0] + Ways[1] > 0 && std::abs(Ways[0] - Ways[1]) <= 1 &&
        countedNext(G, Counts, To[0]) == countedNext(G, Counts, To[1]))
      Ways[0] = Ways[1] = 0;
  }
}

Flow linktune::inferFlow(const Graph &G, const LoopForest &Loops,
                         ArrayRef<SharedCount> Lines,
                         std::optional<double> Entry,
                         const std::vector<bool> &Unlikely) {
  Candidates Own(G.numNodes()), Idle(G.numNodes());
  for (const SharedCount &Line : Lines)
    for (unsigned Node : Line.Nodes)
      if (Line.Nodes.size() == 1 || Line.Count == 0)
        (Line.Nodes.size() == 1 ? Own : Idle)[Node].push_back(Line.Count);
  NodeCounts Counts(G.numNodes());
  Counts[0] = Entry;
  takeMedians(std::move(Own), Counts);
  takeMedians(std::move(Idle), Counts);

  Flow Result = fitFlow(G, Loops, Counts, Entry.has_value(), Unlikely);
  if (takeMedians(shareWhatIsLacking(Loops, Lines, Counts, Result), Counts))
    Result = fitFlow(G, Loops, Counts, Entry.has_value(), Unlikely);
  forgetEvenSplits(G, Counts, Result);
  return Result;
}
