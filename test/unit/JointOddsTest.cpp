//===- JointOddsTest.cpp - The odds of a choice, from others --------------===//

#include "plugin/flow/JointOdds.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace linktune;

static KnownChoice everywhere(const Outcomes &In, const Chances &Odds) {
  return {In, SmallBitVector(In.size(), true), Odds};
}

TEST(JointOdds, IndependentConditionsMultiply) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Round = 0; Round < 200; ++Round) {
    constexpr unsigned NumBits = 4;
    SmallVector<KnownChoice> Known;
    SmallVector<double> Mass(1 << NumBits, 1);
    for (unsigned Bit = 0; Bit < NumBits; ++Bit) {
      double Set = Random() % 101 / 100.0;
      Outcomes In;
      for (unsigned World = 0; World < Mass.size(); ++World) {
        In.push_back(World >> Bit & 1);
        Mass[World] *= In.back() ? Set : 1 - Set;
      }
      Known.push_back(everywhere(In, {1 - Set, Set}));
    }
    Outcomes Asked;
    double Expected = 0;
    for (double M : Mass) {
      Asked.push_back(Random() % 2);
      Expected += Asked.back() * M;
    }
    Deduction Found = deduceOdds(Known, Asked, 2);
    ASSERT_EQ(Found.Status, Deduction::Settled);
    EXPECT_NEAR(Found.Odds[1], Expected, 1e-9);
  }
}

TEST(JointOdds, OddsHoldOnlyWhereAChoiceIsReached) {
  // if (x == 0) ... else if (x == 1) ...
  KnownChoice Second = everywhere({1, 0, 1}, {0.9, 0.1});
  Second.Reached.reset(0);
  Deduction Found =
      deduceOdds({everywhere({0, 1, 1}, {0.8, 0.2}), Second}, {0, 1, 2}, 3);
  ASSERT_EQ(Found.Status, Deduction::Settled);
  EXPECT_NEAR(Found.Odds[0], 0.8, 1e-6);
  EXPECT_NEAR(Found.Odds[1], 0.18, 1e-6);
}

TEST(JointOdds, PlacesArePooledWhereNoneIsReached) {
  // if (a) { if (b) use(c); else use(c); }, with a as the highest bit.
  Outcomes A = {0, 0, 0, 0, 1, 1, 1, 1}, B = {0, 0, 1, 1, 0, 0, 1, 1},
           C = {0, 1, 0, 1, 0, 1, 0, 1};
  KnownChoice Then = {C, SmallBitVector(C.size()), {0.9, 0.1}};
  KnownChoice Else = {C, SmallBitVector(C.size()), {0.1, 0.9}};
  Then.Reached.set(0, 2);
  Else.Reached.set(2, 4);
  Deduction Found = deduceOdds(
      {everywhere(A, {0.5, 0.5}), everywhere(B, {0.75, 0.25}), Then, Else}, C,
      2);
  ASSERT_EQ(Found.Status, Deduction::Settled);
  EXPECT_NEAR(Found.Odds[0], 0.7, 1e-6);
}

TEST(JointOdds, WhatIsUnknownMustBeRare) {
  Outcomes First = {0, 0, 1, 1}, Both = {0, 1, 1, 1};
  EXPECT_EQ(deduceOdds({everywhere(First, {0.5, 0.5})}, Both, 2).Status,
            Deduction::Open);
  Deduction Found = deduceOdds({everywhere(First, {0.001, 0.999})}, Both, 2);
  ASSERT_EQ(Found.Status, Deduction::Settled);
  EXPECT_NEAR(Found.Doubt, 0.001, 1e-9);
  EXPECT_LE(Found.Odds[0], 0.001);
}

TEST(JointOdds, ContradictionsSettleNothing) {
  Outcomes In = {0, 1};
  EXPECT_EQ(deduceOdds({everywhere(In, {0.9, 0.1}), everywhere(In, {0.1, 0.9})},
                       In, 2)
                .Status,
            Deduction::Contradictory);
}
