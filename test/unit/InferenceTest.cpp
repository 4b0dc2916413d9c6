//===- InferenceTest.cpp - Tests of counts from lines, and budgets --------===//

#include "plugin/flow/Inference.h"
#include "plugin/flow/Budget.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace linktune;

static Flow infer(const std::vector<std::vector<unsigned>> &Successors,
                  const std::vector<SharedCount> &Lines, double Entry) {
  Graph G;
  for (const std::vector<unsigned> &List : Successors)
    G.addNode(List);
  return inferFlow(G, LoopForest(G), Lines, Entry,
                   std::vector<bool>(G.numEdges()));
}

using Weights = std::vector<double>;

TEST(Inference, ALineFromHotterCodeIsOutvoted) {
  Flow F = infer({{1, 2}, {3}, {3}, {}},
                 {{5, {1}}, {5, {1}}, {1000, {1}}, {995, {2}}}, 1000);
  EXPECT_EQ(F.Node, (Weights{1000, 5, 995, 1000}));
}

TEST(Inference, ALoopTestCopiedToTheGuardDoesNotInflateIt) {
  // 1 is the guard, and 2 the loop.
  Flow F = infer({{1}, {2, 3}, {2, 3}, {}},
                 {{1010, {1, 2}}, {1000, {2}}, {10, {3}}}, 10);
  EXPECT_EQ(F.Node, (Weights{10, 10, 1000, 10}));
}

TEST(Inference, CallsThatAreNeverSeenToReturnStillEnter) {
  // Every call leaves the loop, 1, by a longjmp in its first round.
  Flow F = infer({{1}, {1, 2}, {}}, {{1000, {1}}, {0, {2}}}, 1000);
  EXPECT_EQ(F.Node, (Weights{1000, 1000, 1000}));
}

TEST(Inference, CopiesOfALoopShareItsCount) {
  Flow F = infer({{1, 2}, {1, 3}, {2, 3}, {}}, {{1000, {1, 2}}}, 10);
  EXPECT_NEAR(F.Node[1] + F.Node[2], 1000, 2);
}

TEST(Inference, SaysNothingOfABranchThatNoLineTellsApart) {
  Flow F = infer({{1, 2}, {3}, {3}, {}}, {{100, {3}}}, 100);
  EXPECT_EQ(F.Edge[0] + F.Edge[1], 0);
  EXPECT_EQ(F.Node[3], 100);
}

TEST(Inference, KeepsEvenOddsThatWereObserved) {
  Flow F = infer({{1, 2}, {2}, {}}, {{50, {1}}}, 100);
  EXPECT_EQ(F.Edge, (Weights{50, 50, 50}));
}

TEST(Inference, CountsALoopWithNoExit) {
  Flow F = infer({{1}, {2, 3}, {1}, {1}}, {{900, {2}}, {100, {3}}}, 1);
  EXPECT_EQ(F.Node, (Weights{1, 1000, 900, 100}));
}

/// 0 and 1 call 2, which calls 3. Each body adds 100 bytes.
TEST(Budget, GoesToTheCallersThatGainMost) {
  const CallCost Cost = {107, 0, 0};
  const std::vector<SimulatedFunction> Program = {{Cost, 1, {{2, 900}}},
                                                  {Cost, 1, {{2, 100}}},
                                                  {Cost, 1000, {{3, 500}}},
                                                  {Cost, 500, {}}};
  auto Spend = [&](double Budget, double HotCount = 1) {
    return simulateInlining(Program, Budget, HotCount);
  };
  EXPECT_EQ(Spend(0).Threshold, 54);
  EXPECT_EQ(Spend(150).Bytes, (Weights{100, 0, 50, 0}));
  // The third purchase is the call of 3 that the first has brought into 0.
  EXPECT_EQ(Spend(300).Bytes, (Weights{200, 0, 100, 0}));
  EXPECT_EQ(Spend(300).Threshold, 6);
  // Only hot calls are bought.
  EXPECT_EQ(Spend(600, 200).Bytes, (Weights{200, 0, 100, 0}));
  EXPECT_EQ(Spend(600, 200).Left, 300);
  EXPECT_EQ(Spend(600, 200).Threshold, 0);
}
