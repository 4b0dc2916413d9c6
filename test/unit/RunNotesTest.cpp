//===- RunNotesTest.cpp - What a profile says of its recordings -----------===//

#include "plugin/profile/RunNotes.h"
#include "gtest/gtest.h"
#include <set>

using namespace linktune;

namespace {

/// What is read back from the union of some lists of names.
RunNotes merge(std::initializer_list<std::vector<std::string>> Lists) {
  std::set<std::string> Union;
  for (const std::vector<std::string> &Names : Lists)
    Union.insert(Names.begin(), Names.end());
  RunNotes All;
  for (const std::string &Name : Union)
    EXPECT_TRUE(RunNotes::isNote(Name) && All.add(Name)) << Name;
  return All;
}

TEST(RunNotes, KeepTheRecordersVerdict) {
  for (uint64_t Step = 0; Step != 1000; ++Step) {
    RunEvidence Run = {48 + Step % 4, 1 + 7919 * Step, 0.02999 + Step * 2.1e-8,
                       0.01};
    EXPECT_EQ(merge({RunNotes{{Run}, {}}.names(1)}).isEnough(), Run.isEnough());
  }
  EXPECT_EQ(RunNotes().isEnough(), std::nullopt);
}

TEST(RunNotes, MoreRecordingsMendChanceButNotHindrance) {
  RunEvidence Short = {60, 6000000, 0.05, 0},
              Hindered = {60, 6000000, 0.05, 0.04};
  EXPECT_FALSE(RunEvidence::join({Short, Short}).isEnough());
  EXPECT_TRUE(RunEvidence::join({Short, Short, Short}).isEnough());
  EXPECT_FALSE(RunEvidence::join(std::vector(100, Hindered)).isEnough());
  EXPECT_TRUE(RunEvidence::join({{300, 30000000, 0.01, 0}, {2, 200000, 0.9, 0}})
                  .isEnough());
  RunEvidence Import = {0, 0, 1, 0, 6000};
  EXPECT_FALSE(RunEvidence::join({Import, Short}).isEnough());
  EXPECT_TRUE(RunEvidence::join({Import, Import}).isEnough());
}

TEST(RunNotes, EqualTimesOfTwoRecordingsBothCount) {
  RunNotes A, B;
  A.Times.addFile("/bin/a: b", 1);
  B.Times.addFile("/lib/libc.so.6", 2);
  B.Times.add(RunTimes::Callee, "strlen", 1);
  RunNotes All =
      merge({A.names(1), A.names(2), A.names(3), B.names(1), B.names(1)});
  std::vector<RunTimes::Share> Places = All.Times.places();
  ASSERT_EQ(Places.size(), 2u);
  EXPECT_EQ(Places[0].Name, "a: b");
  EXPECT_EQ(Places[0].What, RunTimes::Program);
  EXPECT_DOUBLE_EQ(Places[0].Part, 0.6);
  EXPECT_EQ(Places[1].What, RunTimes::Library);
  EXPECT_DOUBLE_EQ(All.Times.callees().at(0).Part, 0.2);
}

TEST(RunNotes, RefuseWhatIsMalformed) {
  for (const char *Note :
       {"linktune.run:1:1,2,3,4", "linktune.run:1:1,2,1000001,4,5",
        "linktune.run:1,2,3,4,5", "linktune.time:1:p:-1:a",
        "linktune.time:1:p:1:", "linktune.time:1:x:1:a"})
    EXPECT_FALSE(RunNotes().add(Note)) << Note;
}

} // namespace
