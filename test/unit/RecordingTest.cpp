//===- RecordingTest.cpp - Tests of pacing and of adding up bursts --------===//

#include "tools/record/Countdown.h"
#include "tools/record/Pacer.h"
#include "tools/record/Tally.h"
#include "gtest/gtest.h"
#include <cmath>
#include <functional>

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

TEST(Burst, CountsForLessIfItRoamsOverMemory) {
  const Block Loop = {200, 0, 2, Transfer::Direct};
  std::vector<uint32_t> Trace(1001, 0);
  Tally T;
  T.add(loopAt(100, 1));
  T.add(Burst({Trace, Loop, Ending::Complete, /*PageWork=*/20}, 1001, 1001, 1));
  std::vector<Edge> Edges = T.finish().first;
  EXPECT_NEAR(Edges[0].Count, 2 * Edges[1].Count, 2);

  // Only the shares change. Alone, it counts as it was seen.
  Tally Alone;
  Alone.add(Burst({Trace, Loop, Ending::Complete, 20}, 1001, 1001, 1));
  EXPECT_EQ(Alone.finish().first[0].Count, 1000u);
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

/// A large program's coverage stays between 96% and 99%, and its text must not
/// depend on where in that range a recording falls.
TEST(Evidence, CallsUnseenFunctionsColdBeforeALongRecordingIsEnough) {
  Evidence Long;
  Long.Bursts = 700;
  Long.Blocks = 900000000;
  Long.Unseen = 0.04;
  EXPECT_FALSE(Long.isEnough());
  EXPECT_TRUE(Long.isPlentiful());
  Long.Unseen = 0.12;
  EXPECT_FALSE(Long.isPlentiful());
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

struct Ticks {
  /// The thread's clock at each.
  std::vector<double> Clocks;
  double Worth = 0, TimeArmed = 0;
};

/// Counts down, for \p Total seconds of its time, a thread whose clock is
/// \p ClockAt a time by the wall.
Ticks countDown(const std::function<double(double)> &ClockAt, double Total) {
  constexpr double Period = 0.1, Step = 0.0005;
  constexpr double Golden = 0.618034;
  Countdown C;
  Ticks Result;
  for (double Wall = 0; ClockAt(Wall) < Total;) {
    C.start(Period * (0.5 + std::fmod(Result.Clocks.size() * Golden, 1)),
            Period);
    while (C.shouldRest()) {
      Wall = C.rest({Wall, ClockAt(Wall)});
      C.wake({Wall, ClockAt(Wall)}, 1);
    }
    Result.TimeArmed += C.left();
    Result.Worth += C.worth();
    Result.Clocks.push_back(ClockAt(Wall) + C.left());
    while (ClockAt(Wall) < Result.Clocks.back())
      Wall += Step;
  }
  return Result;
}

TEST(Countdown, SeldomHasATimerOnASteadyThread) {
  for (double Speed : {1.0, 0.3, 0.03}) {
    Ticks T = countDown([&](double Wall) { return Wall * Speed; }, 20);
    EXPECT_NEAR(T.Clocks.size(), 200, 15);
    EXPECT_LT(T.TimeArmed, 20 / 4);
  }
}

TEST(Countdown, MissesNoWorkAfterALongWait) {
  Ticks T = countDown([](double Wall) { return std::max(Wall - 60, 0.0); }, 1);
  EXPECT_LT(T.Clocks.front(), 0.15);
  EXPECT_GE(T.Clocks.size(), 7u);
}

/// The thread works for 40 ms in every second.
TEST(Countdown, FavoursNoPartOfAThreadThatWaits) {
  constexpr double Work = 0.04;
  Ticks T = countDown(
      [&](double Wall) {
        return std::floor(Wall) * Work + std::min(std::fmod(Wall, 1), Work);
      },
      100);
  EXPECT_NEAR(T.Worth, 100, 3);
  double Early = llvm::count_if(
      T.Clocks, [&](double At) { return std::fmod(At, Work) < Work / 2; });
  EXPECT_NEAR(Early / T.Clocks.size(), 0.5, 0.05);
}

} // namespace
