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

TEST(Budget, StopsAtTheFirstOfferThatDoesNotFit) {
  std::vector<Purchase> Offers = {{10, 10}, {900, 100}, {50, 10}};
  EXPECT_EQ(marginalGain(Offers, 0), 9);
  EXPECT_EQ(marginalGain(Offers, 105), 5);
  EXPECT_EQ(marginalGain(Offers, 110), 1);
  EXPECT_EQ(marginalGain(Offers, 120), 0);
}
