//===- NamesTest.cpp - The suffixes that LTO adds to names ----------------===//

#include "plugin/profile/Names.h"
#include "llvm/Support/thread.h"
#include "gtest/gtest.h"

using namespace linktune;

TEST(Names, LoseWhatLTOAdded) {
  const std::string Module = ".23cbe7a0d33f0ffcda474fb741286244";
  // The last has a file's tag that is as long as the ID of a module.
  for (std::string Plain : {"f", "f.cold.1", "f.__uniq.12",
                            "f.__uniq.33759539580533429020442480326329"})
    for (const std::string &Added :
         std::vector<std::string>{"", ".llvm.45", ".llvm.merged", ".cfi",
                                  ".cfi_jt", Module, Module + ".cfi"})
      EXPECT_EQ(plainName(Plain + Added), Plain) << Added;
  EXPECT_EQ(sourceName("f.__uniq.12" + Module + ".cfi"), "f");
  EXPECT_EQ(sourceName("f.resume.llvm.3"), "f.resume");
}

TEST(Names, SpellAStaticCFunction) {
  EXPECT_EQ(sourceName(cSpellingOf("next") + ".__uniq.7.llvm.3"), "next");
  EXPECT_EQ(familyOf(cSpellingOf("next") + ".__uniq.7"), "next");
  for (std::string Stem : {"_ZL4nextu1C", "_ZL4nextl", "next"}) {
    std::string Name = Stem + ".__uniq.7.cold";
    std::optional<StaticName> Static = StaticName::parse(Name);
    ASSERT_TRUE(Static) << Name;
    EXPECT_EQ(Static->Identifier, "next");
    EXPECT_EQ(Static->Suffix, ".__uniq.7.cold");
    EXPECT_EQ(Static->hasCSpelling(), Stem == cSpellingOf("next"));
  }
  for (const char *Other : {"", "next", "_Z4nextl", "_ZL4nextl", "_ZL.__uniq.7",
                            "_ZL99nextl.__uniq.7", "_ZN1AL4nextEl.__uniq.7"})
    EXPECT_FALSE(StaticName::parse(Other)) << Other;
}

TEST(Names, NeverOverflowTheStack) {
  auto Pointers = [](size_t Depth) {
    return "_Z1f" + std::string(Depth, 'P') + "i";
  };
  // This is the stack that glibc gives a thread under `ulimit -s unlimited`.
  llvm::thread(std::optional<unsigned>(2 << 20), [&] {
    for (size_t Depth : {1000, 4000, 60000}) {
      EXPECT_EQ(demangled(Pointers(Depth)),
                "f(int" + std::string(Depth, '*') + ")");
      std::string Nested = "_Z" + std::string(Depth, 'Z');
      EXPECT_EQ(familyOf(Nested), Nested);
    }
  }).join();
  EXPECT_EQ(demangled(Pointers(1000000)), Pointers(1000000));
  EXPECT_EQ(familyOf(Pointers(1000000)), Pointers(1000000));
}
