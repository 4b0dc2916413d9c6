//===- BranchContextTest.cpp - Evidence from names, habits and sides ------===//

#include "plugin/analysis/predictor/BranchEvidence.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace linktune;

namespace {

TEST(BranchWords, FindsTheRarestTopic) {
  EXPECT_EQ(topicOf("buffer_grow"), Topic::Grow);
  EXPECT_EQ(topicOf("getLastError"), Topic::Fail);
  EXPECT_EQ(topicOf("TRACE_LEVEL"), Topic::Debug);
  EXPECT_EQ(topicOf("read32.llvm.123"), Topic::Fetch);
  EXPECT_EQ(topicOf("terror"), Topic::Unknown);
}

TEST(BranchWords, ReadsOnlyTheOwnPartOfAMangledName) {
  EXPECT_EQ(topicOf("_ZNK5Error4findE5Debug"), Topic::Search);
  EXPECT_EQ(topicOf("_ZL6refillPv.__uniq.42"), Topic::Grow);
  EXPECT_EQ(topicOf("_ZN5ErrorC2Ev"), Topic::Make);
  EXPECT_EQ(topicOf("_ZN5ErrorD1Ev"), Topic::Release);
  for (StringRef Broken : {"", "_Z", "_ZN99x", "_Z99999999999999999999999"})
    EXPECT_EQ(topicOf(Broken), Topic::Unknown);
}

class BranchContext : public testing::Test {
protected:
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(R"(
    @used = global i32 0
    @room = global i32 0
    define void @push() {
      %used = load i32, ptr @used
      %room = load i32, ptr @room
      %full = icmp eq i32 %used, %room
      br i1 %full, label %slow, label %fast
    slow:
      call void @grow()
      ret void
    fast:
      %more = add i32 %used, 1
      store i32 %more, ptr @used
      ret void
    }
    define void @grow() {
      store i32 64, ptr @room
      store i32 0, ptr @used
      ret void
    })",
                                                  Problem, Context);
};

TEST_F(BranchContext, CountsHabits) {
  BranchHabits Usage(*M);
  Habits Used = Usage.of(M->getNamedGlobal("used"));
  EXPECT_EQ(Used.Reads, 1U);
  EXPECT_EQ(Used.Tests, 1U);
  EXPECT_EQ(Used.Writes, 2U);
  EXPECT_EQ(Used.Steps, 1U);
  EXPECT_EQ(Used.Clears, 1U);
  // Nothing calls @push.
  EXPECT_EQ(Used.LiveSets, 0U);
  const Value *Room = M->getNamedGlobal("room");
  EXPECT_EQ(Usage.of(Room).LiveSets, 1U);
  EXPECT_TRUE(Usage.writes(M->getFunction("grow"), Room));
  EXPECT_FALSE(Usage.writes(M->getFunction("push"), Room));
  EXPECT_EQ(Usage.callers(M->getFunction("grow")), 1U);
}

TEST_F(BranchContext, SeesACheckOfCapacity) {
  ControlFlow CFG(*M->getFunction("push"));
  ProgramFacts Program(*M);
  BranchFeatures Features = BranchEvidence(CFG, Program).describe(0);
  auto Get = [&](unsigned Side, SideFeature Feature) {
    return Features.Values[BranchFeatures::PerBranch +
                           Side * BranchFeatures::PerSide + unsigned(Feature)];
  };
  EXPECT_EQ(Topic(Get(0, SideFeature::CallTopic)), Topic::Grow);
  EXPECT_NE(Get(0, SideFeature::RightWritten), 0);
  EXPECT_EQ(Get(1, SideFeature::RightWritten), 0);
  EXPECT_EQ(Get(0, SideFeature::LeftUsed), 0);
  EXPECT_EQ(Get(1, SideFeature::LeftUsed), 1);
  EXPECT_LT(predictFirstSide(Features), 1. / 3);
}

} // namespace
