//===- ValuesTest.cpp - Notes of the values that a recording saw ----------===//

#include "plugin/profile/Values.h"
#include "gtest/gtest.h"

using namespace linktune;

namespace {

TEST(ValueNote, ReadsWhatItWritesAndNothingElse) {
  for (const char *Whole : {"linktune.seen:e:12,90210:5C1F/9AB0",
                            "linktune.seen:n:0,1,2,3,4,5,6:FFFFFFFFFFFFFFFF"}) {
    std::optional<ValueNote> Note = ValueNote::parse(Whole);
    EXPECT_EQ(Note ? Note->str() : "", Whole);
  }
  for (const char *Rest : {"e:1,2:", "e:1:A", "e:1,2,3:A", "n:1,2:A", "x:1,2:A",
                           "e:1,-2:A", "e:1,2:A/", "e:1,2"})
    EXPECT_FALSE(ValueNote::parse(ValueNote::Prefix.str() + Rest)) << Rest;
}

TEST(ProfileValues, AddsTheNotesThatShareTheMostPlaces) {
  ProfileValues Values;
  auto Add = [&](uint64_t Count, llvm::SmallVector<uint64_t> Places) {
    ValueCounts Seen(Measure::Equal);
    Seen.Counts[1] = Count;
    Values.add({Seen, std::move(Places)});
  };
  Add(1, {7});
  Add(10, {7, 8});
  Add(100, {7, 8, 9});
  Add(1000, {8, 7});
  EXPECT_EQ(Values.lookup(Measure::Equal, {7})[1], 111);
  EXPECT_EQ(Values.lookup(Measure::Equal, {7, 9})[1], 111);
  EXPECT_EQ(Values.lookup(Measure::Equal, {7, 8, 5})[1], 110);
  EXPECT_EQ(Values.lookup(Measure::Equal, {7, 8, 9, 5})[1], 100);
  EXPECT_TRUE(Values.lookup(Measure::Equal, {9, 7}).empty());
  EXPECT_TRUE(Values.lookup(Measure::Below, {7}).empty());

  Values.movePlaces({{7, 3}, {8, 3}});
  EXPECT_EQ(Values.lookup(Measure::Equal, {3})[1], 1111);
  EXPECT_EQ(Values.lookup(Measure::Equal, {3, 3})[1], 1110);
  EXPECT_EQ(Values.lookup(Measure::Equal, {3, 3, 9})[1], 100);
  EXPECT_TRUE(Values.lookup(Measure::Equal, {7}).empty());
}

} // namespace
