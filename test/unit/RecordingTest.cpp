//===- RecordingTest.cpp - Tests of pacing and of adding up bursts --------===//

#include "tools/record/Pacer.h"
#include "tools/record/Tally.h"
#include "gtest/gtest.h"

using namespace linktune;

namespace {

/// A burst that goes round a loop of one block a thousand times.
Burst loopAt(CodeAddress Address, double Weight) {
  const Block Loop = {Address, 0, 2, Transfer::Direct};
  std::vector<uint32_t> Trace(1001, 0);
  Burst B;
  B.append({Trace, Loop, Ending::Complete});
  B.Weight = Weight;
  return B;
}

TEST(Burst, DropsItsLeadIn) {
  Burst B = loopAt(100, 1);
  B.endLeadIn();
  const Block Loop = {200, 0, 2, Transfer::Direct};
  B.append({std::vector<uint32_t>(11, 0), Loop, Ending::Complete});
  B.dropLeadIn();
  EXPECT_EQ(B.Blocks, 1012u) << "too little would be left";

  B.append({std::vector<uint32_t>(501, 0), Loop, Ending::Complete});
  B.dropLeadIn();
  EXPECT_EQ(B.Blocks, 512u);
  ASSERT_EQ(B.Edges.size(), 2u);
  EXPECT_EQ(B.Edges[0].To, 200u);
}

TEST(Tally, CountsEqualBurstsAsTheyWereSeen) {
  Tally T;
  for (int I = 0; I < 10; ++I)
    T.add(loopAt(I ? 100 : 200, 0.25));
  auto [Edges, Gathered] = T.finish();
  ASSERT_EQ(Edges.size(), 2u);
  EXPECT_EQ(Edges[0].Count, 9000u);
  EXPECT_EQ(Edges[1].Count, 1000u);
  EXPECT_DOUBLE_EQ(Gathered.Unseen, 0.1);
  EXPECT_FALSE(Gathered.isEnough());
}

/// Two phases of equal length, the first sampled ten times as densely.
std::vector<Edge> tallyTwoPhases(size_t Limit) {
  Tally T(Limit);
  for (int I = 0; I < 10000; ++I)
    T.add(loopAt(100, 1));
  for (int I = 0; I < 1000; ++I)
    T.add(loopAt(200, 10));
  return T.finish().first;
}

TEST(Tally, UndoesUnevenSamplingWithoutInventingEvidence) {
  std::vector<Edge> Edges = tallyTwoPhases(0);
  EXPECT_EQ(Edges[0].Count, Edges[1].Count);
  EXPECT_LT(Edges[0].Count + Edges[1].Count, 11000u * 1000);
}

TEST(Tally, KeepsBurstsFromAllOverTheRun) {
  std::vector<Edge> Edges = tallyTwoPhases(200);
  EXPECT_EQ(Edges[0].Count + Edges[1].Count, 200u * 1000);
  EXPECT_NEAR(Edges[0].Count, 100 * 1000, 50 * 1000);
}

/// What recording adds to a run, if every burst costs the same.
double timeAdded(Pacer P, double Run, double BurstCost) {
  double Added = 0;
  for (double Time = P.drawInterval(); Time < Run; Added += BurstCost)
    Time += P.afterBurst({BurstCost, BurstCost});
  return Added;
}

TEST(Pacer, KeepsToItsShareAndAllowance) {
  for (double BurstCost : {0.0005, 0.003, 0.02}) {
    EXPECT_NEAR(timeAdded(Pacer(0.02, 0), 60, BurstCost), 1.2, 0.15);
    EXPECT_NEAR(timeAdded(Pacer(0.03, 1), 60, BurstCost), 2.8, 0.15);
    EXPECT_NEAR(timeAdded(Pacer(0.03, 1), 1, BurstCost), 0.8, 0.2);
  }
}

} // namespace
