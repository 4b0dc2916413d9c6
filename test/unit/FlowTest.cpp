//===- FlowTest.cpp - Tests of the solvers, on plain graphs ---------------===//

#include "plugin/flow/CallFlow.h"
#include "plugin/flow/Fusion.h"
#include "plugin/flow/UniformModel.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace linktune;

using Lists = std::vector<std::vector<unsigned>>;

static Graph graphOf(const Lists &Successors) {
  Graph G;
  for (const std::vector<unsigned> &List : Successors)
    G.addNode(List);
  return G;
}

/// \p Reach is how far an edge may jump: small for local structure, large for
/// a tangle. Nothing leads back to the entry, as in a function.
static Graph randomGraph(std::mt19937 &Random, unsigned Size, unsigned Reach) {
  Lists Successors(Size);
  for (unsigned Node = 0; Node != Size && Size > 1; ++Node) {
    unsigned Count = Random() % 12 ? 1 + Random() % 3 : 0;
    for (unsigned I = 0; I != Count; ++I) {
      int Jump = I ? int(Random() % (2 * Reach + 1)) - int(Reach) : 1;
      Successors[Node].push_back(std::clamp<int>(Node + Jump, 1, Size - 1));
    }
  }
  return graphOf(Successors);
}

/// Loops nested \p Depth deep: the headers, then the latches, then the exit.
static Graph nest(unsigned Depth) {
  Lists Successors(2 * Depth + 2);
  for (unsigned I = 0; I <= Depth; ++I)
    Successors[I] = {I + 1};
  for (unsigned I = 1; I <= Depth; ++I)
    Successors[Depth + I] = {Depth + 1 - I, Depth + I + 1};
  return graphOf(Successors);
}

static testing::AssertionResult isConserved(const Graph &G, const Flow &F) {
  LoopForest Loops(G);
  std::vector<double> In(G.numNodes()), Out = F.Exit;
  In[0] = 1;
  for (unsigned Edge : G.edges()) {
    if (!(F.Edge[Edge] >= 0))
      return testing::AssertionFailure() << "edge " << Edge << " is negative";
    In[G.target(Edge)] += F.Edge[Edge];
    Out[G.source(Edge)] += F.Edge[Edge];
  }
  double Left = 0;
  for (unsigned Node : G.nodes()) {
    double Weight = F.Node[Node], Slack = Weight * 1e-9;
    bool MayExit = G.successors(Node).empty() || Loops.isImaginedExit(Node);
    if (!(Weight <= 2 * MaxFrequency) || std::abs(In[Node] - Weight) > Slack ||
        std::abs(Out[Node] - Weight) > Slack || (F.Exit[Node] && !MayExit) ||
        (Weight && !Loops.isReachable(Node)))
      return testing::AssertionFailure() << "node " << Node << ": " << In[Node]
                                         << ", " << Weight << ", " << Out[Node];
    Left += F.Exit[Node];
  }
  return testing::AssertionResult(std::abs(Left - 1) < 1e-6) << Left << " left";
}

static Flow uniform(const Graph &G, double LoopWeight = 10) {
  Flow F = estimateUniformly(G, LoopForest(G), LoopWeight);
  EXPECT_TRUE(isConserved(G, F));
  return F;
}

using Weights = std::vector<double>;

TEST(UniformModel, NestedLoops) {
  EXPECT_EQ(uniform(nest(2)).Node, (Weights{1, 11, 121, 121, 11, 1}));
  EXPECT_EQ(uniform(nest(2), 3).Node, (Weights{1, 4, 16, 16, 4, 1}));
}

TEST(UniformModel, ReservesAlongTheFirstShortestPath) {
  EXPECT_EQ(uniform(graphOf({{1}, {2, 3}, {4}, {4}, {1, 5}, {}})).Node,
            (Weights{1, 11, 6, 5, 11, 1}));
  EXPECT_EQ(uniform(graphOf({{1}, {3, 2}, {4}, {4}, {1, 5}, {}})).Node,
            (Weights{1, 11, 5, 6, 11, 1}));
}

TEST(UniformModel, ExitKeepsWhatTheOuterLoopGaveIt) {
  // 2 and 3 are the inner loop. 2 -> 5 leaves both loops, as 4 -> 6 leaves one.
  Flow F = uniform(graphOf({{1}, {2}, {3, 5}, {2, 4}, {1, 6}, {}, {}}));
  EXPECT_EQ(F.Node, (Weights{1, 11, 121, 120.5, 10.5, 0.5, 0.5}));
}

TEST(UniformModel, ImaginesAnExitAtTheFirstLatch) {
  Flow F = uniform(graphOf({{1}, {2, 3}, {1}, {1}}));
  EXPECT_EQ(F.Node, (Weights{1, 11, 6, 5}));
  EXPECT_EQ(F.Exit, (Weights{0, 0, 1, 0}));
}

TEST(UniformModel, SharesByDistinctSuccessor) {
  Flow F = uniform(graphOf({{1, 2, 1}, {}, {}, {1}}));
  EXPECT_EQ(F.Edge, (Weights{0.25, 0.5, 0.25, 0}));
}

TEST(UniformModel, LowersTheWeightOfDeepNests) {
  for (unsigned Depth : {20, 400, 100000}) {
    Flow F = uniform(nest(Depth));
    EXPECT_GT(F.Node[Depth], 1e6) << Depth;
    EXPECT_NEAR(F.Node[2] / F.Node[1], F.Node[1], 1e-3) << Depth;
  }
}

TEST(Frequency, IsExactOnAnIrreducibleLoop) {
  Graph G = graphOf({{1, 2}, {2}, {1, 3}, {}});
  Odds Ways(G);
  Ways.Edge = {1, 3, 1, 9, 1};
  LoopForest Loops(G);
  EXPECT_FALSE(Loops.isReducible());
  Flow F = computeFlow(G, Loops, Ways);
  EXPECT_NEAR(F.Node[1], 9.25, 1e-6);
  EXPECT_NEAR(F.Node[2], 10, 1e-6);
}

TEST(Frequency, RandomGraphsAreConserved) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  unsigned Irreducible = 0, Reducible = 0;
  for (unsigned Round = 0; Round != 3000; ++Round) {
    unsigned Size = Round % 300 ? 1 + Random() % 40 : 5000;
    Graph G = randomGraph(Random, Size, Round % 3 ? 1 + Round % 4 : Size);
    LoopForest Loops(G);
    ++(Loops.isReducible() ? Reducible : Irreducible);
    Odds Ways(G);
    for (double &X : concat<double>(Ways.Edge, Ways.Exit))
      X = Random() % 8 ? std::ldexp(1, Random() % (Round % 2 ? 4 : 40)) : 0;
    ASSERT_TRUE(isConserved(G, computeFlow(G, Loops, Ways))) << Round;
    ASSERT_TRUE(isConserved(G, estimateUniformly(G, Loops, Round % 12)))
        << Round;
  }
  EXPECT_GT(std::min(Irreducible, Reducible), 300u);
}

/// Whether \p To can be reached from \p From in at least one step.
static bool reaches(const Graph &G, unsigned From, unsigned To) {
  std::vector<bool> Seen(G.numNodes());
  for (std::vector<unsigned> Work = {From}; !Work.empty();) {
    unsigned Node = Work.back();
    Work.pop_back();
    for (unsigned Next : G.successors(Node))
      if (!Seen[Next])
        Seen[Next] = true, Work.push_back(Next);
  }
  return Seen[To];
}

TEST(LoopForest, OutermostLoopsAreTheCycles) {
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Round = 0; Round != 500; ++Round) {
    Graph G = randomGraph(Random, 1 + Random() % 20, 1 + Round % 6);
    LoopForest Loops(G);
    for (unsigned Node : Loops.order()) {
      ASSERT_EQ(Loops.depth(Node) != 0, reaches(G, Node, Node));
      if (!Loops.isHeader(Node) || Loops.parent(Node) != None)
        continue;
      for (unsigned Other : G.nodes())
        ASSERT_EQ(Loops.contains(Node, Other),
                  reaches(G, Node, Other) && reaches(G, Other, Node));
    }
  }
}

/// The share of the left edge of a branch that is predicted to take it 1 in 5.
static double fusedShare(double Left, double Right) {
  Graph G = graphOf({{1, 2}, {}, {}});
  Odds Prior(G);
  Prior.Edge = {0.2, 0.8};
  Fused F = fuse(G, LoopForest(G), Prior, 10, {Left + Right, {Left, Right}});
  EXPECT_NEAR(F.Entry, Left + Right, 1e-6 * F.Entry);
  return F.PerCall.Edge[0];
}

TEST(Fusion, WeighsSamplesByTheirNumber) {
  EXPECT_NEAR(fusedShare(0, 0), 0.2, 1e-9);
  EXPECT_NEAR(fusedShare(2, 0), 4 / 12.0, 1e-9);
  EXPECT_NEAR(fusedShare(9000, 1000), 0.9, 1e-3);
  EXPECT_GT(fusedShare(0, 3), 0.15);
  EXPECT_LT(fusedShare(0, 1e6), 1e-5);
  EXPECT_GT(priorStrength(1e5), 10 * priorStrength(1e9));
}

TEST(Fusion, KeepsTheCountOfALoopWhoseEntryWasMissed) {
  Graph G = graphOf({{1}, {1, 2}, {}});
  Odds Prior(G);
  Prior.Edge = {1, 0.5, 0.5};
  Fused F = fuse(G, LoopForest(G), Prior, 16, {1, {0, 4000, 1}});
  EXPECT_NEAR(F.Entry * F.PerCall.Node[1], 4000, 40);
}

TEST(CallFlow, MultipliesAlongCallsAndBoundsRecursion) {
  // 3 calls 0 and 1; 0 calls 1; 1 and 2 call each other without end.
  Graph Calls = graphOf({{1}, {2}, {1}, {0, 1}, {4}});
  Weights Entries = countEntries(Calls, {3, 5, 5, 10, 2, 0.5}, {0, 0, 0, 1, 1});
  EXPECT_DOUBLE_EQ(Entries[0], 10);
  EXPECT_NEAR(Entries[1], 32 / (1 - 0.81), 1e-9);
  EXPECT_NEAR(Entries[2], 0.9 * Entries[1], 1e-9);
  EXPECT_DOUBLE_EQ(Entries[4], 2);
}

TEST(CallFlow, StaysFiniteOnALongChain) {
  Lists Chain(100000);
  for (unsigned I = 0; I + 1 != Chain.size(); ++I)
    Chain[I] = {I + 1};
  Weights Outside(Chain.size());
  Outside[0] = 1;
  EXPECT_EQ(countEntries(graphOf(Chain), Weights(Chain.size() - 1, 10), Outside)
                .back(),
            MaxEntryCount);
}
