//===- AlignmentTest.cpp - Which line has become which --------------------===//

#include "plugin/flow/Alignment.h"
#include "plugin/profile/Names.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace linktune;

/// Two lines in three have code, and a third of those make a call.
static std::vector<LineMarks> randomFunction(std::mt19937 &Random, int Length) {
  std::vector<LineMarks> Lines;
  for (int Offset = 0; Offset < Length; ++Offset)
    if (Random() % 3)
      Lines.push_back({Offset, Random() % 4 ? 0U : 6U,
                       Random() % 3 ? 0 : uint64_t(1) << Random() % 64,
                       /*Samples=*/100});
  return Lines;
}

TEST(Alignment, FollowsEdits) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  unsigned Right = 0, All = 0;
  for (unsigned Round = 0; Round < 200; ++Round) {
    std::vector<LineMarks> Old = randomFunction(Random, 100), New;
    std::vector<unsigned> Expected;
    int Shift = 0;
    for (LineMarks Line : Old) {
      if (Random() % 40 == 0) {
        Expected.push_back(None);
        --Shift;
        continue;
      }
      Shift += Random() % 30 ? 0 : 1 + Random() % 20;
      Line.Offset += Shift;
      Expected.push_back(New.size());
      New.push_back(Line);
    }
    Alignment Found = alignLines(Old, New);
    unsigned Next = 0;
    for (unsigned I = 0; I < Old.size(); ++I) {
      Right += Found.Now[I] == Expected[I];
      ++All;
      if (Found.Now[I] == None)
        continue;
      ASSERT_GE(Found.Now[I], Next) << "lines keep their order";
      Next = Found.Now[I] + 1;
    }
  }
  EXPECT_GT(Right, All * 0.97);
}

TEST(Alignment, LeavesAnUneditedFunction) {
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Round = 0; Round < 200; ++Round) {
    // The optimiser has removed some lines from the recorded program.
    std::vector<LineMarks> New = randomFunction(Random, 5 + Round), Old;
    for (const LineMarks &Line : New)
      if (Random() % 4)
        Old.push_back(Line);
    EXPECT_FALSE(alignLines(Old, New).Moved);
  }
}

TEST(Alignment, LeavesTheRemnantOfAnInlinedFunction) {
  // The call on line 6 left no code in the recorded program, so the remnant
  // looks more like lines 1 to 3.
  std::vector<LineMarks> Old = {{1, 0, 1}, {2},       {3, 0, 2}, {4}, {6},
                                {7},       {8, 0, 2}, {9},       {10}};
  Alignment Found = alignLines(Old, {{0}, {6, 0, 1}, {7}, {8, 0, 2}});
  EXPECT_FALSE(Found.Moved);
  EXPECT_EQ(Found.Now[6], 3U);

  // Nor need every line of the remnant have been recorded.
  Old.insert(Old.end(), {{11}, {12}, {13}, {14}, {15}});
  EXPECT_FALSE(
      alignLines(Old, {{0}, {12, 0, 1}, {13}, {14, 0, 2}, {15}, {16}}).Moved);
}

TEST(Alignment, OtherFunctionsFitPoorly) {
  std::mt19937 Random(3); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Round = 0; Round < 200; ++Round)
    EXPECT_LT(
        alignLines(randomFunction(Random, 60), randomFunction(Random, 60)).Fit,
        0.75);
}

TEST(Names, Family) {
  EXPECT_EQ(familyOf("_ZL4scanP5State.__uniq.123.llvm.45"), "scan");
  EXPECT_EQ(familyOf("scan"), "scan");
  EXPECT_EQ(familyOf("_ZN2io4readEi"), familyOf("_ZNK2io4readEll"));
  EXPECT_NE(familyOf("_Z3maxIiET_S0_"), familyOf("_Z3maxIlET_S0_"));
  EXPECT_EQ(familyOf("run.omp_outlined.3"), "run.omp_outlined");
  EXPECT_EQ(familyOf("_Znot mangled"), "_Znot mangled");
}

TEST(Names, Offshoots) {
  EXPECT_FALSE(asOffshoot("f"));
  EXPECT_FALSE(asOffshoot("f.__uniq.12"));
  EXPECT_FALSE(asOffshoot(".cold"));
  EXPECT_EQ(asOffshoot("f.__uniq.12.llvm.3.cold.1")->Parent, "f.__uniq.12");
  EXPECT_FALSE(asOffshoot("f.constprop.0.cold")->IsClone);
  EXPECT_TRUE(asOffshoot("f.isra.0.constprop.1")->IsClone);
}
