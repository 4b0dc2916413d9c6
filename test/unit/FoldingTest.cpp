//===- FoldingTest.cpp - Tests of the shares of folded functions ----------===//

#include "tools/convert/Folding.h"
#include "gtest/gtest.h"

using namespace linktune;

constexpr std::nullopt_t Unfolded = std::nullopt;

TEST(Folding, PassesSharesDownFoldedCallers) {
  // The callees come first, and the second caller calls the first of them.
  auto Shares = shareOut({{2, 800}, {2, 400}}, {{Unfolded, {1, 0}, 300},
                                                {Unfolded, {1, 1}, 100},
                                                {Twin{1, 0}, {0, 1}, 800},
                                                {Twin{1, 1}, {0, 0}, 800}});
  EXPECT_DOUBLE_EQ(Shares[1][0].OfCounts, 0.75);
  EXPECT_DOUBLE_EQ(Shares[0][0].OfCounts, 0.25);
}

TEST(Folding, IsNotSlowedByDeepRecursion) {
  auto Shares =
      shareOut({{2, 1e9 + 10}, {2, 1e9}}, {{Unfolded, {0, 0}, 9},
                                           {Unfolded, {0, 1}, 1},
                                           {Twin{0, 0}, {1, 0}, 1e9},
                                           {Twin{0, 1}, {1, 1}, 1e9},
                                           {Twin{1, 0}, {0, 0}, 1e9},
                                           {Twin{1, 1}, {0, 1}, 1e9}});
  EXPECT_NEAR(Shares[1][0].OfCounts, 0.9, 1e-6);
}

TEST(Folding, GivesIndirectCallsToThoseThatNoOtherReached) {
  auto Shares = shareOut({{3, 100}}, {{Unfolded, {0, 0}, 20}});
  EXPECT_DOUBLE_EQ(Shares[0][0].OfCounts, 0.2);
  EXPECT_DOUBLE_EQ(Shares[0][0].OfUnnamedCalls, 0);
  EXPECT_DOUBLE_EQ(Shares[0][2].OfCounts, 0.4);
}

TEST(Folding, GivesNothingToOneThatWasNeverCalled) {
  EXPECT_EQ(shareOut({{2, 20}}, {{Unfolded, {0, 1}, 20}})[0][0].OfCounts, 0);
}

TEST(Folding, SharesEvenlyIfNoCallWasSeen) {
  EXPECT_DOUBLE_EQ(shareOut({{4, 0}}, {})[0][3].OfCounts, 0.25);
}
