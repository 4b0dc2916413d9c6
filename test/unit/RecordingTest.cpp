//===- RecordingTest.cpp - Tests of pacing and of adding up bursts --------===//

#include "tools/record/Pacer.h"
#include "tools/record/Tally.h"
#include "gtest/gtest.h"

using namespace linktune;

namespace {

/// A burst that goes round a loop of one block a thousand times.
Burst loopAt(CodeAddress Address, double Weight, Ending Ends = Ending::Complete,
             size_t Wanted = 1001) {
  const Block Loop = {Address, 0, 2, Transfer::Direct};
  std::vector<uint32_t> Trace(1001, 0);
  return Burst({Trace, Loop, Ends}, Wanted, 1001, Weight);
}

/// A server's way from one system call to the next has ten equal steps.
TEST(Burst, SeesTheWayBetweenCallsEvenly) {
  constexpr size_t Steps = 10, Length = 40000;
  std::vector<Block> Blocks;
  std::vector<uint32_t> Way;
  for (uint32_t I = 0; I < Steps; ++I) {
    Blocks.push_back({100 * (I + 1), 0, 2, Transfer::Direct});
    Way.insert(Way.end(), Length / Steps, I);
  }
  Tally T;
  for (size_t Start = 0; Start < Length; Start += 100)
    T.add(Burst(
        {llvm::ArrayRef(Way).drop_front(Start), Blocks, Ending::SystemCall},
        1000000, Length / 2.0, 1));
  double Counts[Steps] = {}, All = 0;
  for (const Edge &E : T.finish().first) {
    Counts[E.From.Begin / 100 - 1] += E.Count;
    All += E.Count;
  }
  EXPECT_NEAR(Counts[0] / All, 0.1, 0.025);
  for (size_t I = 1; I < Steps; ++I)
    EXPECT_NEAR(Counts[I] / All, 0.1, 0.012) << I;
}

TEST(Tally, DoesNotTakeHinderedBurstsForEnough) {
  for (Ending Ends :
       {Ending::Undecodable, Ending::Unsupported, Ending::Fault}) {
    Tally T;
    for (int I = 0; I < 1000; ++I)
      T.add(loopAt(100, 1, Ends, 100000));
    EXPECT_FALSE(T.finish().second.isEnough());
  }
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

/// What recording adds to a run, if every burst costs and finds the same.
double timeAdded(Pacer &P, double Run, double BurstCost, size_t NewEdges) {
  double Added = 0;
  for (double Time = 0; Time < Run;) {
    double Interval = P.interval();
    Time += Interval;
    P.earn(Interval);
    if (!P.isInDebt()) {
      P.spend(BurstCost, NewEdges);
      Added += BurstCost;
    }
  }
  return Added;
}

TEST(Pacer, KeepsToAFixedShare) {
  for (double BurstCost : {0.0005, 0.003, 0.02})
    for (size_t NewEdges : {0, 100}) {
      Pacer P({0.02, 0.02, 0});
      EXPECT_NEAR(timeAdded(P, 60, BurstCost, NewEdges), 1.2, 0.15);
    }
}

TEST(Pacer, SpendsAllWhileCodeIsNew) {
  for (double BurstCost : {0.0005, 0.003, 0.02}) {
    Pacer P({0.03, 0.25, 1});
    EXPECT_NEAR(timeAdded(P, 60, BurstCost, 5), 16, 0.15);
  }
}

TEST(Pacer, BacksOffAndReturnsForALatePhase) {
  Pacer P({0.03, 0.25, 1});
  timeAdded(P, 10, 0.001, 0);
  EXPECT_NEAR(timeAdded(P, 100, 0.001, 0), 3, 0.1);
  EXPECT_GT(timeAdded(P, 1, 0.001, 100), 1);
}

} // namespace
