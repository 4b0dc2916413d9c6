//===- FunctionFlowTest.cpp - Tests of split and copied locations ---------===//

#include "tools/convert/FunctionFlow.h"
#include "gtest/gtest.h"

using namespace linktune;

namespace {

/// Block N takes up the ten bytes from 10 * N.
Edge edge(unsigned From, unsigned To, uint64_t Count,
          Transfer Exit = Transfer::Direct) {
  return {{From * 10, 8, 10, Exit}, To * 10, Count};
}

uint64_t executions(llvm::ArrayRef<Edge> Edges,
                    llvm::ArrayRef<unsigned> Blocks) {
  FunctionFlow Flow(Edges, /*Entry=*/10);
  std::vector<FunctionFlow::Occurrence> Occurrences;
  for (unsigned B : Blocks)
    for (const FunctionFlow::Piece &P : Flow.piecesIn(B * 10, B * 10 + 10))
      Occurrences.push_back({&P, P.Count, P.EndsInTest});
  return Flow.executions(Occurrences);
}

TEST(FunctionFlow, AddsCopiesButNotParts) {
  // A diamond in a loop.
  const Edge Edges[] = {edge(1, 2, 70),
                        edge(1, 3, 30),
                        edge(2, 4, 70),
                        edge(3, 4, 30),
                        edge(4, 1, 99),
                        edge(4, 5, 1),
                        edge(5, 99, 1, Transfer::Return)};
  EXPECT_EQ(executions(Edges, {2, 3}), 100u);
  EXPECT_EQ(executions(Edges, {1, 4}), 100u);
  EXPECT_EQ(executions(Edges, {1, 2, 3}), 100u);
  EXPECT_EQ(executions(Edges, {3, 5}), 30u);
  EXPECT_EQ(executions(Edges, {2, 2}), 70u);
  EXPECT_EQ(executions(Edges, {6}), 0u);
}

TEST(FunctionFlow, AddsTheTestsOfARotatedLoop) {
  constexpr Transfer Test = Transfer::Conditional;
  // A guard, a preheader, a body, a latch, and a test after the loop.
  const Edge Edges[] = {edge(1, 2, 8, Test),  edge(1, 5, 2, Test),
                        edge(2, 3, 8),        edge(3, 4, 20),
                        edge(4, 3, 12, Test), edge(4, 5, 8, Test),
                        edge(5, 6, 10, Test)};
  EXPECT_EQ(executions(Edges, {1, 4}), 30u);
  // Code that was hoisted out of the loop, or sunk.
  EXPECT_EQ(executions(Edges, {2, 4}), 20u);
  EXPECT_EQ(executions(Edges, {4, 5}), 20u);
}

TEST(FunctionFlow, AddsALoopAndItsRemainder) {
  const Edge Edges[] = {edge(1, 2, 5), edge(2, 2, 35), edge(2, 3, 5),
                        edge(3, 3, 2), edge(3, 4, 5),  edge(4, 1, 4),
                        edge(4, 5, 1)};
  EXPECT_EQ(executions(Edges, {2, 3}), 47u);
  EXPECT_EQ(executions(Edges, {1, 2, 4}), 40u);
}

TEST(FunctionFlow, GoesOnAfterACall) {
  const Edge Edges[] = {edge(1, 99, 5, Transfer::Call),
                        edge(2, 99, 5, Transfer::Return)};
  EXPECT_EQ(executions(Edges, {1, 2}), 5u);
}

TEST(FunctionFlow, AddsTheDispatchesOfAThreadedInterpreter) {
  constexpr Transfer Jump = Transfer::Indirect;
  const Edge Edges[] = {edge(1, 2, 1, Jump), edge(2, 2, 10, Jump),
                        edge(2, 3, 20, Jump), edge(3, 2, 19, Jump),
                        edge(3, 3, 5, Jump)};
  EXPECT_EQ(executions(Edges, {2, 3}), 54u);
}

TEST(FunctionFlow, FollowsAJumpTable) {
  const Edge Edges[] = {
      edge(1, 2, 6, Transfer::Indirect), edge(1, 3, 4, Transfer::Indirect),
      edge(2, 99, 6, Transfer::Return), edge(3, 99, 4, Transfer::Return)};
  EXPECT_EQ(executions(Edges, {1, 2}), 10u);
}

TEST(FunctionFlow, SumsBlocksThatOverlap) {
  const Edge Edges[] = {{{10, 18, 20, Transfer::Return}, 990, 3},
                        edge(2, 99, 4, Transfer::Return)};
  EXPECT_EQ(executions(Edges, {1}), 3u);
  EXPECT_EQ(executions(Edges, {2}), 7u);
}

} // namespace
