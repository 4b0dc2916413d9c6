//===- RustTest.cpp - Rust's names, and their hashes ----------------------===//

#include "plugin/profile/Rehash.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace linktune;

static const std::string Method = "_ZN52_$LT$m..llvm..Part$u20$as$u20$core.."
                                  "fmt..Display$GT$3fmt17h0123456789abcdefE";

TEST(Rust, DemanglesBothManglings) {
  EXPECT_EQ(demangled(Method), "<m::llvm::Part as core::fmt::Display>::fmt");
  EXPECT_EQ(demangled("_ZN1m10S$LT$T$GT$3sum28_$u7b$$u7b$closure$u7d$$u7d$"
                      "17h1c656f4e40eeb2a6E.llvm.7"),
            "m::S<T>::sum::{{closure}}");
  EXPECT_EQ(demangled("_ZN1m8caf$ue9$17h0123456789abcdefE"), "m::café");
  EXPECT_EQ(demangled("_RNvMCs8HDTMX3lKSP_1mINtB2_1SmE3sumB2_.12"),
            "<m::S<u32>>::sum");
  EXPECT_EQ(rustCrate(Method), "m");
  EXPECT_EQ(rustCrate("_RNvCsfgHYwM92fyn_7___rustc12___rust_alloc"), "__rustc");
}

TEST(Rust, LeavesOtherNamesAlone) {
  for (StringRef Name :
       {"", "_R", "_RINGS", "_ZN", "_ZN1m3sumEv", "_ZN99m17h0123456789abcdefE",
        "_ZN1m17h0123456789abcdefEv"})
    EXPECT_FALSE(rustPath(Name)) << Name.str();
}

TEST(Rust, TakesNoDotOfAPathForASuffix) {
  for (std::string Suffix : {"", ".llvm.12"}) {
    EXPECT_EQ(stemOf(Method + Suffix), Method);
    EXPECT_EQ(plainName(Method + Suffix), Method);
  }
  EXPECT_FALSE(asOffshoot(Method));
}

TEST(Rust, ReadsAnyBeginningOfASymbol) {
  for (size_t Length = 0; Length != Method.size(); ++Length)
    EXPECT_FALSE(rustPath(Method.substr(0, Length))) << Length;
}

namespace {
/// A tree of calls. Many functions have one path, and differ only in the hash.
struct Tree {
  struct Node {
    unsigned Path, Caller, Line;
  };
  std::vector<Node> Nodes = {{0, 0, 0}};

  std::string symbol(unsigned Index, unsigned Version) const {
    return formatv("_RNvCs{0}x{1}_1m2f{2}", Version, Index, Nodes[Index].Path);
  }

  /// Each function has one more sample than its index.
  std::string profile(unsigned Version) const {
    std::string Text;
    for (auto [Index, N] : enumerate(Nodes)) {
      Text +=
          formatv("{0}:{1}:1\n 0: {1}\n", symbol(Index, Version), Index + 1);
      for (auto [Other, Callee] : enumerate(Nodes))
        if (Other && Callee.Caller == Index)
          Text +=
              formatv(" {0}: 1 {1}:1\n", Callee.Line, symbol(Other, Version));
    }
    return Text;
  }

  void addTo(RustProgram &Program, unsigned Version) const {
    std::vector<StringRef> Names;
    for (unsigned Index = 0; Index != Nodes.size(); ++Index)
      Names.push_back(Program.addFunction(symbol(Index, Version), ""));
    ModuleOutline Outline;
    for (unsigned Index = 1; Index != Nodes.size(); ++Index)
      Outline.Functions[Names[Nodes[Index].Caller]].addCall(Nodes[Index].Line,
                                                            Names[Index]);
    for (StringRef Name : Names)
      Outline.Functions[Name].HasBody = true;
    Program.addOutline(Outline);
  }
};
} // namespace

static std::unique_ptr<SampleProfile> read(StringRef Text) {
  return cantFail(
      SampleProfile::read(MemoryBuffer::getMemBufferCopy(Text, "p.prof")));
}

TEST(Rust, TellsTwinsApartByTheirCallers) {
  for (unsigned Round = 0; Round != 50; ++Round) {
    std::mt19937 Dice(Round);
    Tree T;
    for (unsigned Index = 1; Index != 40; ++Index)
      T.Nodes.push_back(
          {1 + unsigned(Dice() % 4), unsigned(Dice() % Index), Index});
    std::unique_ptr<SampleProfile> Profile = read(T.profile(1));
    RustProgram Program;
    T.addTo(Program, 2);
    Program.rehash(*Profile);
    for (unsigned Index = 0; Index != T.Nodes.size(); ++Index) {
      auto Found = Profile->instancesOf(T.symbol(Index, 2));
      ASSERT_EQ(Found.size(), 1u) << Round << " " << Index;
      EXPECT_EQ(Found[0]->Samples->getTotalSamples(), Index + 1);
    }
    EXPECT_NE(Profile->renamingDigest(), 0u);
  }
}

TEST(Rust, AddsUpVersionsInAMergedProfile) {
  Tree T;
  std::unique_ptr<SampleProfile> Profile = read(T.profile(1) + T.profile(2));
  RustProgram Program;
  T.addTo(Program, 2);
  Program.rehash(*Profile);
  EXPECT_FALSE(Profile->hasSamples(T.symbol(0, 1)));
  EXPECT_EQ(Profile->instancesOf(T.symbol(0, 2))[0]->Samples->getTotalSamples(),
            2u);
}

/// The samples of m::S<T>::sum for each type in \p Now, after a new version. In
/// the profile, the first type of \p Then has 1, the next 2, and so on.
static std::vector<uint64_t> samplesOfInstances(StringRef Then, StringRef Now) {
  auto Symbol = [](char Version, char Type) {
    return formatv("_RNvMCs{0}_1mINtB2_1S{1}E3sumB2_", Version, Type).str();
  };
  std::string Text;
  for (auto [Index, Type] : enumerate(Then))
    Text += formatv("{0}:{1}:1\n 1: {1}\n", Symbol('1', Type), Index + 1);
  std::unique_ptr<SampleProfile> Profile = read(Text);
  RustProgram Program;
  for (char Type : Now)
    Program.addSymbol(Symbol('2', Type));
  Program.rehash(*Profile);
  std::vector<uint64_t> Samples;
  for (char Type : Now) {
    auto Found = Profile->instancesOf(Symbol('2', Type));
    Samples.push_back(Found.empty() ? 0 : Found[0]->Samples->getTotalSamples());
  }
  return Samples;
}

TEST(Rust, GivesNoInstanceTheSamplesOfAnother) {
  using Samples = std::vector<uint64_t>;
  EXPECT_EQ(samplesOfInstances("md", "d"), Samples({2}));
  EXPECT_EQ(samplesOfInstances("m", "md"), Samples({1, 0}));
}

TEST(Rust, PutsANewInstanceInPlaceOfOneThatIsGone) {
  using Samples = std::vector<uint64_t>;
  EXPECT_EQ(samplesOfInstances("mh", "ma"), Samples({1, 2}));
  EXPECT_EQ(samplesOfInstances("mh", "la"), Samples({3, 3}));
}

TEST(Rust, KnowsANewInstanceByItsCalls) {
  std::unique_ptr<SampleProfile> Profile =
      read("_RINvCs1_1m3runhE:9:1\n 1: _RINvCs1_1m4stephE:9\n"
           "  2: 9 _RNvCs1_1m5count:9\n");
  RustProgram Program;
  ModuleOutline Outline;
  // Each of run<i8> and run<f64> has its own step(), which calls another leaf.
  for (auto [Type, Leaf] : {std::pair("a", "count"), {"d", "print"}}) {
    auto Add = [&](const Twine &Name) {
      return Program.addFunction(Name.str(), "");
    };
    StringRef Run = Add("_RINvCs2_1m3run" + Twine(Type) + "E"),
              Step = Add("_RINvCs2_1m4step" + Twine(Type) + "E");
    Outline.Functions[Run].addCall(1, Step);
    Outline.Functions[Run].HasBody = true;
    Outline.Functions[Step].addCall(2, Add("_RNvCs2_1m5" + Twine(Leaf)));
  }
  Program.addOutline(Outline);
  Program.rehash(*Profile);
  EXPECT_TRUE(Profile->hasSamples("_RINvCs2_1m3runaE"));
  EXPECT_FALSE(Profile->hasSamples("_RINvCs2_1m3rundE"));
}

TEST(Rust, FollowsACallToWhicheverInstanceWasKept) {
  // The function m::NAME::<TYPE>, in some version of the crate.
  auto Symbol = [](char Version, StringRef Name, char Type) {
    return formatv("_RINvCs{0}_1m{1}{2}{3}E", Version, Name.size(), Name, Type)
        .str();
  };
  std::unique_ptr<SampleProfile> Profile =
      read(formatv("{0}:5:1\n 1: 1 {1}:1\n 2: {2}:4\n  1: 4\n{1}:90:1\n 3: "
                   "{2}:90\n  1: 90\n",
                   Symbol('1', "top", 'u'), Symbol('1', "run", 'h'),
                   Symbol('1', "step", 'h'))
               .str());
  // run<u8> is now merged into run<i8>, but top() still has step<u8> inlined.
  RustProgram Program;
  auto Add = [&](StringRef Name, char Type) {
    return Program.addFunction(Symbol('2', Name, Type), "");
  };
  StringRef Top = Add("top", 'u'), Run = Add("run", 'a'),
            Kept = Add("step", 'h'), Other = Add("step", 'a');
  ModuleOutline Outline;
  Outline.Functions[Top].addCall(1, Run);
  Outline.Functions[Top].addCall(2, Kept);
  Outline.Functions[Run].addCall(3, Other);
  Program.addOutline(Outline);
  Program.addSymbol(Top);
  Program.addSymbol(Run);
  Program.rehash(*Profile);
  for (auto [Name, Samples] : {std::pair(Run, 90u), {Other, 90u}, {Kept, 4u}}) {
    ASSERT_EQ(Profile->instancesOf(Name).size(), 1u) << Name.str();
    EXPECT_EQ(Profile->instancesOf(Name)[0]->Samples->getTotalSamples(),
              Samples);
  }
}

TEST(Rust, TellsTwinsApartByWhatTheirCallerIsInlinedInto) {
  // Crates a and b both inline core's next(), which calls their own decode().
  // The recorded link also inlined a::scan() into m::main().
  std::unique_ptr<SampleProfile> Profile = read(
      "_RNvCs1_1m4main:7:1\n 1: _RNvCs1_1a4scan:7\n"
      "  1: _RNvCs0_4core4next:7\n   1: _RNvCs1a_4core6decode:7\n    1: 7\n"
      "_RNvCs1_1b4scan:90:1\n 1: _RNvCs0_4core4next:90\n"
      "  1: _RNvCs1b_4core6decode:90\n   1: 90\n");
  RustProgram Program;
  ModuleOutline Outline;
  auto Add = [&](ArrayRef<StringRef> Names) {
    RustProgram::Chain Chain = RustProgram::EmptyChain;
    StringRef Caller;
    Program.addSymbol(Names.front());
    for (StringRef Name : Names) {
      Chain = Program.addChain(Chain, Program.addFunction(Name, ""));
      if (!Caller.empty())
        Outline.Functions[Caller].addCall(1, Name);
      Caller = Name;
    }
  };
  StringRef InA = "_RNvCs2a_4core6decode", InB = "_RNvCs2b_4core6decode";
  Add({"_RNvCs2_1m4main", "_RNvCs2_1a4scan"});
  Add({"_RNvCs2_1a4scan", "_RNvCs0_4core4next", InA});
  Add({"_RNvCs2_1b4scan", "_RNvCs0_4core4next", InB});
  Program.addOutline(Outline);
  Program.rehash(*Profile);
  for (auto [Name, Samples] : {std::pair(InA, 7u), {InB, 90u}}) {
    ASSERT_EQ(Profile->instancesOf(Name).size(), 1u) << Name.str();
    EXPECT_EQ(Profile->instancesOf(Name)[0]->Samples->getTotalSamples(),
              Samples);
  }
}

TEST(Rust, ShortensPaths) {
  EXPECT_EQ(shortRustPath("<a::B<u8> as c::D<u8>>::e::<fn() -> u8>"),
            "a::B::e");
  EXPECT_EQ(shortRustPath("m::S<T>::sum::{{closure}}"),
            "m::S::sum::{{closure}}");
}

TEST(Rust, SharesSamplesAmongTwinsThatNothingCalls) {
  std::unique_ptr<SampleProfile> Profile = read("_RNvCs1_1m1f:9:1\n 1: 9\n");
  RustProgram Program;
  ModuleOutline Outline;
  std::pair<StringRef, unsigned> Twins[] = {
      {"_RNvCs2_1m1f", 1}, {"_RNvCs3_1m1f", 1}, {"_RNvCs4_1m1f", 7}};
  for (auto [Name, Line] : Twins) {
    ModuleOutline::Function &F =
        Outline.Functions[Program.addFunction(Name, "f")];
    F.HasBody = true;
    F.addCode(Line, /*Discriminator=*/0);
  }
  Program.addOutline(Outline);
  Program.rehash(*Profile);
  for (auto [Name, Line] : Twins)
    EXPECT_EQ(Profile->hasSamples(Name), Line == 1) << Name.str();
}

TEST(Rust, TellsClosuresApart) {
  EXPECT_NE(rustInstance(Method, "{closure#0}"),
            rustInstance(Method, "{closure#1}"));
  EXPECT_EQ(rustInstance(Method, "fmt"), 0u);
}
