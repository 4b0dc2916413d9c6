//===- SampleProfileTest.cpp - Tests of reading and slicing ---------------===//

#include "plugin/profile/SampleProfile.h"
#include "plugin/profile/ProfileFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

static const std::string Nested = "run:1500:1\n"
                                  " 1: 100 square:90 circle:10\n"
                                  " 2: fold:1400\n"
                                  "  1: 400\n"
                                  "  2: leaf:1000\n"
                                  "   1: 1000\n"
                                  "fold:7:7\n"
                                  " 1: 7\n";

static Expected<std::unique_ptr<SampleProfile>> read(StringRef Bytes) {
  return SampleProfile::read(MemoryBuffer::getMemBufferCopy(Bytes, "p.prof"));
}

static const SampleProfile::Definitions Everything = {
    {"run", true}, {"fold", true}, {"leaf", true}};

/// What LLVM's loader would be given for a module, or the error.
static std::string
slice(StringRef Bytes, const SampleProfile::Definitions &Module = Everything) {
  auto Profile = read(Bytes);
  return Profile ? (*Profile)->slice(Module)->getBuffer().str()
                 : toString(Profile.takeError());
}

/// A file as LLVM reads it.
struct Loaded {
  explicit Loaded(StringRef Bytes) {
    auto File = MemoryBuffer::getMemBufferCopy(Bytes);
    Reader = cantFail(errorOrToExpected(
        SampleProfileReader::create(File, Context, *vfs::getRealFileSystem())));
    EXPECT_FALSE(Reader->read());
  }

  LLVMContext Context;
  std::unique_ptr<SampleProfileReader> Reader;
};

/// The count that a module's slice has on the first line of \p Name.
static uint64_t
firstLine(StringRef Bytes, StringRef Name,
          const SampleProfile::Definitions &Module = Everything) {
  Loaded Slice(slice(Bytes, Module));
  const FunctionSamples *Samples = Slice.Reader->getSamplesFor(Name);
  return Samples ? *Samples->findSamplesAt(1, 0) : 0;
}

enum Encoding { Raw, Extensible, Compressed, Hashed };
static constexpr Encoding Encodings[] = {Raw, Extensible, Compressed, Hashed};

/// \p Text as llvm-profdata would convert it.
static std::string encode(StringRef Text, Encoding How) {
  Loaded Source(Text);
  SmallString<0> Bytes;
  std::unique_ptr<raw_ostream> OS =
      std::make_unique<raw_svector_ostream>(Bytes);
  auto Writer = cantFail(errorOrToExpected(SampleProfileWriter::create(
      OS, How == Raw ? SPF_Binary : SPF_Ext_Binary)));
  ProfileSymbolList Symbols;
  Symbols.add("idle");
  Writer->setProfileSymbolList(&Symbols);
  if (How == Compressed)
    Writer->setToCompressAllSections();
  if (How == Hashed)
    Writer->setUseMD5();
  EXPECT_FALSE(Writer->write(Source.Reader->getProfiles()));
  return std::string(Bytes);
}

static std::string replaceAll(std::string Text, StringRef From, StringRef To) {
  for (size_t At = 0; (At = Text.find(From, At)) != Text.npos; At += To.size())
    Text.replace(At, From.size(), To);
  return Text;
}

static testing::AssertionResult failsWith(StringRef Bytes, StringRef Cause) {
  auto Profile = read(Bytes);
  std::string Message = Profile ? "no error" : toString(Profile.takeError());
  return testing::AssertionResult(StringRef(Message).contains(Cause))
         << Message;
}

TEST(SampleProfile, TextAsPeopleSaveIt) {
  std::string Clean = slice(Nested);
  ASSERT_TRUE(bool(read(Clean)));
  EXPECT_EQ(slice("\xEF\xBB\xBF" + Nested), Clean);
  EXPECT_EQ(slice(replaceAll(Nested, "\n", "\r\n")), Clean);
  EXPECT_EQ(slice(replaceAll(Nested, "\n", " \t\n")), Clean);
  EXPECT_EQ(slice(replaceAll(Nested, " circle", "\tcircle")), Clean);
  EXPECT_EQ(slice(replaceAll(Nested, "\n", "\n \n# note\n")), Clean);
  EXPECT_EQ(slice(StringRef(Nested).rtrim()), Clean);
}

TEST(SampleProfile, NamesTheCause) {
  EXPECT_TRUE(failsWith("", "no samples"));
  EXPECT_TRUE(failsWith("# nothing\n\n", "no samples"));
  EXPECT_TRUE(failsWith("f:0:0\n 1: 0\n", "no samples"));
  for (const char *Text :
       {"f:9:4\n 0: g:4\n", "f:9:0\n", "f:0:4\n 1: 0\n", "f:0:0\n 1: 0 g:4\n"})
    EXPECT_TRUE(failsWith(Text, "no line has a count")) << Text;
  EXPECT_TRUE(failsWith("f:0:0\n 1: 5\n", "every function's total is zero"));
  EXPECT_TRUE(failsWith("f:1:1\n\t1: 1\n", "line 2: a tab"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 1\n  2: 1\n", "line 3: indented too far"));
  EXPECT_TRUE(failsWith("f:1:1\n 1:234\n", "line 2: expected one space"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 2x\n", "line 2: expected a count"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 18446744073709551616\n", "below 2^64"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 1\n !Colour: 3\n", "line 3: "));
  EXPECT_TRUE(failsWith("f:1:1\r 1: 1\r", "line 1: a carriage return"));
  EXPECT_TRUE(failsWith("Dear reader\n", "line 1: expected a function"));
  EXPECT_TRUE(failsWith("PERFILE2........", "'linktune import'"));
  EXPECT_TRUE(failsWith("  app 12 3.5: cpu-clock:\n", "'linktune import'"));
  EXPECT_TRUE(failsWith(":ir\nf\n# Func Hash:\n7\n", "an instrumented"));
  EXPECT_TRUE(failsWith("\x81rforpl\xFF........", "raw instrumented"));
  EXPECT_TRUE(failsWith("\xFFlprofi\x81........", "an instrumented profile"));
  EXPECT_TRUE(failsWith(StringRef("\xFF\xFE"
                                  "f\0:\0",
                                  6),
                        "UTF-8"));
}

TEST(SampleProfile, RefusesWhatLLVMWouldMisread) {
  for (const char *Targets :
       {"a:2,b:3", "a:2, b:3", "a:2\u00A0b:3", "a:2g:5:1"})
    EXPECT_TRUE(failsWith("f:1:1\n 1: 5 " + std::string(Targets),
                          "line 2: expected call targets"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 5 a:2 a:3\n", "appears twice"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: g:2 h:3\n", "or an inlined call"));
  EXPECT_TRUE(failsWith("f:1:1g:2:2\n 1: 1\n", "line 1: expected a function"));
  EXPECT_TRUE(failsWith("f:1:1\n 65536.1: 5\n", "from 0 to 65535"));
  EXPECT_TRUE(failsWith("# note\rf:1:1\r 1: 1\r", "a carriage return"));
  for (const char *Context :
       {"[]", "[f", "[f:x @ g]", "[f:-1 @ g]", "[f:1 @ ]"})
    EXPECT_TRUE(failsWith(Context + std::string(":1:1\n 1: 1\n"), "a context"));
  EXPECT_TRUE(
      failsWith("[f]:1:1\n 1: 1\n" + Nested, "some functions have con"));
  EXPECT_TRUE(failsWith(Nested + " !CFGChecksum: 1\n", "functions have probe"));
}

TEST(SampleProfile, NamesMayHaveLineNumbersInBrackets) {
  for (std::string Name :
       {"each<(lambda at l.cpp:3:32)>", "(unnamed struct at a.h:10:1)::get",
        "<impl at src/a.rs:3:1: 3:9>::next", "f{closure@a.rs:7:5}"}) {
    std::string Text =
        Name + ":9:1\n 1: 9 " + Name + ":4 g:5\n 2: " + Name + ":3\n  0: 3\n";
    Loaded Slice(slice(Text, {{Name, true}}));
    const FunctionSamples &Record = *Slice.Reader->getSamplesFor(Name);
    EXPECT_EQ(Record.findCallTargetMapAt(1, 0)->at(FunctionId(Name)), 4u);
    EXPECT_EQ(Record.findCallTargetMapAt(1, 0)->size(), 2u);
  }
  EXPECT_TRUE(failsWith("f:1:1\n 1: 5 operator<:2,b:3\n", "expected call"));
  EXPECT_TRUE(failsWith("f<(a:1:2)>:1:1g:2:2\n 1: 1\n", "expected a function"));
}

TEST(SampleProfile, NamesMayHaveColonsAndSpaces) {
  const char *Text = "-[A b:c:]:9:1\n 1: 9 n::f<int, a> :4 -[A d:]:5\n";
  Loaded Slice(slice(Text, {{"-[A b:c:]", true}}));
  auto Targets =
      Slice.Reader->getSamplesFor("-[A b:c:]")->findCallTargetMapAt(1, 0);
  EXPECT_EQ(Targets->at(FunctionId("n::f<int, a> ")), 4u);
  EXPECT_EQ(Targets->at(FunctionId("-[A d:]")), 5u);
}

TEST(SampleProfile, LimitsNesting) {
  auto Inlined = [](unsigned Depth) {
    std::string Text = "f:1:1\n";
    for (unsigned I = 1; I != Depth; ++I)
      Text += std::string(I, ' ') + "1: f:1\n";
    return Text + std::string(Depth, ' ') + "1: 1\n";
  };
  auto Called = [](unsigned Depth) {
    return "[" + join(std::vector<StringRef>(Depth, "f"), ":1 @ ") +
           "]:1:1\n 1: 1\n";
  };
  for (auto Deep : {+Inlined, +Called}) {
    std::string Most = Deep(MaxInlineDepth), More = Deep(MaxInlineDepth + 1);
    EXPECT_TRUE(bool(read(Most)));
    EXPECT_TRUE(bool(read(encode(Most, Extensible))));
    EXPECT_TRUE(failsWith(More, "limit of 1000"));
    EXPECT_TRUE(failsWith(encode(More, Extensible), "limit of 1000"));
  }
}

TEST(SampleProfile, EveryEncodingReadsAlike) {
  for (Encoding How : Encodings) {
    std::string Bytes = encode(Nested, How);
    EXPECT_EQ(firstLine(Bytes, "run"), 100u) << How;
    EXPECT_EQ(firstLine(Bytes, "fold", {{"fold", true}}), 407u) << How;
  }
}

TEST(SampleProfile, RefusesEveryTruncation) {
  for (Encoding How : Encodings) {
    std::string Bytes = encode(Nested, How);
    for (size_t Size = 0; Size != Bytes.size(); ++Size)
      EXPECT_TRUE(failsWith(Bytes.substr(0, Size), "p.prof"))
          << How << " at " << Size;
  }
}

TEST(SampleProfile, RefusesJoinedBinaryFiles) {
  for (Encoding How : Encodings) {
    std::string Bytes = encode(Nested, How);
    EXPECT_TRUE(failsWith(Bytes + Bytes, How == Raw ? "damaged" : "merge"));
  }
}

/// The counts of all lines, or nothing if the file is refused.
static std::optional<std::multiset<uint64_t>> lineCounts(StringRef Bytes) {
  auto Profile = expectedToOptional(read(Bytes));
  if (!Profile)
    return std::nullopt;
  std::multiset<uint64_t> Counts;
  for (const SampleProfile::Instance &I : (*Profile)->instances())
    for (const auto &[Loc, Record] : I.Samples->getBodySamples())
      Counts.insert(Record.getSamples());
  return Counts;
}

TEST(SampleProfile, NoFlippedBitChangesALinesCount) {
  auto Right = lineCounts(Nested);
  for (Encoding How : Encodings) {
    std::string Bytes = encode(Nested, How);
    for (size_t Bit = 0; Bit != 8 * Bytes.size(); ++Bit) {
      std::string Flipped = Bytes;
      Flipped[Bit / 8] = char(Flipped[Bit / 8] ^ (1 << Bit % 8));
      auto Counts = lineCounts(Flipped);
      EXPECT_TRUE(!Counts || Counts == Right) << How << " at " << Bit;
    }
  }
}

TEST(SampleProfile, RefusesAFileWithoutItsSummary) {
  // The first entry of the section table follows the magic, version and count.
  std::string Binary = slice(Nested);
  Binary[21] = 1;
  EXPECT_TRUE(failsWith(Binary, "damaged"));
}

TEST(SampleProfile, LimitsTheUncompressedSize) {
  constexpr uint64_t Packed = 2 << 20;
  std::string Section, File;
  raw_string_ostream SectionOS(Section), OS(File);
  encodeULEB128(MaxProfileBytes + 1, SectionOS);
  encodeULEB128(Packed, SectionOS);
  SectionOS.write_zeros(Packed);
  encodeULEB128(SPMagic(SPF_Ext_Binary), OS);
  encodeULEB128(SPVersion(), OS);
  const uint64_t Table[5] = {1, SecProfSummary,
                             uint64_t(SecCommonFlags::SecFlagCompress),
                             File.size() + sizeof(Table), Section.size()};
  support::endian::Writer(OS, endianness::little).write(ArrayRef(Table));
  EXPECT_TRUE(failsWith(File + Section, "over the limit of 1024 MiB"));
}

TEST(SampleProfile, HugeCountsKeepTheirOrder) {
  const char *Text = "run:1:1\n 1: 9223372036854775808\n"
                     "fold:1:1\n 1: 4611686018427387904\n"
                     "leaf:1:1\n 1: 1\n";
  uint64_t Top = firstLine(Text, "run", Everything);
  EXPECT_LE(Top, SampleProfile::MaxCount);
  EXPECT_NEAR(firstLine(Text, "fold", Everything), Top / 2.0, 1);
  EXPECT_EQ(firstLine(Text, "leaf", Everything), 1u);
  EXPECT_EQ((*read(Text))->summary().getMaxCount(), Top);
}

TEST(SampleProfile, SumsPast64BitsKeepTheirOrder) {
  const std::string Most = "18446744073709551615";
  auto Record = [&](const std::string &Name) {
    return Name + ":" + Most + ":" + Most + "\n 1: " + Most + "\n";
  };
  std::string Text = Record("run") + Record("fold") + Record("run") +
                     Record("leaf") + Record("fold") + Record("run");
  double One = firstLine(Text, "leaf");
  EXPECT_NEAR(firstLine(Text, "fold") / One, 2, 1e-6);
  EXPECT_NEAR(firstLine(Text, "run") / One, 3, 1e-6);
}

TEST(SampleProfile, WildTotalsLeaveCountsAlone) {
  std::string Record = "run:18446744073709551615:1\n 1: 20\n";
  std::string Text = Record + Record + "fold:7:1\n 1: 7\n";
  EXPECT_EQ(firstLine(Text, "run"), 40u);
  EXPECT_EQ(firstLine(Text, "fold"), 7u);
  // This total has wrapped to nothing.
  EXPECT_GT(firstLine("run:0:1\n 1: 9223372036854775808\n"
                      " 2: 9223372036854775808\n",
                      "run"),
            0u);
}

TEST(SampleProfile, GatheredCountsStayInRange) {
  std::string Text = "run:1:1\n";
  for (unsigned Line = 1; Line != 9; ++Line)
    Text += " " + utostr(Line) + ": leaf:1000000000\n  1: 1000000000\n";
  EXPECT_LE(firstLine(Text, "leaf", {{"leaf", true}}), SampleProfile::MaxCount);
}

TEST(SampleProfile, ScalesEveryKind) {
  const char *Text = "run:1:1\n 1: 5 leaf:80000000000\n !CFGChecksum: 7\n"
                     "fold:1:1\n 1: 40000000000\n !CFGChecksum: 8\n";
  Loaded Slice(slice(encode(Text, Hashed)));
  const FunctionSamples &Run = *Slice.Reader->getSamplesFor("run");
  uint64_t Calls = Run.findCallTargetMapAt(1, 0)->begin()->second;
  EXPECT_LE(Calls, SampleProfile::MaxCount);
  EXPECT_NEAR(*Slice.Reader->getSamplesFor("fold")->findSamplesAt(1, 0),
              Calls / 2.0, 1);
  EXPECT_EQ(Run.getFunctionHash(), 7u);
}

TEST(SampleProfile, SliceHasTheContextsThroughAModule) {
  const char *Text = "[run]:1:1\n 1: 1\n[run:1 @ fold]:2:1\n 1: 2\n"
                     "[run:1 @ fold:2 @ leaf]:4:1\n 1: 4\n"
                     "[run:2 @ leaf]:8:1\n 1: 8\n";
  auto Total = [&](StringRef Name) {
    Loaded Slice(slice(Text, {{Name, true}}));
    return Slice.Reader->getSummary().getTotalCount();
  };
  EXPECT_EQ(Total("run"), 15u);
  EXPECT_EQ(Total("fold"), 6u);
  EXPECT_EQ(Total("leaf"), 12u);
  EXPECT_EQ(Total("other"), 0u);
}

TEST(SampleProfile, SliceCountsNothingTwice) {
  // The attribute says that these samples are in fold's own record too.
  EXPECT_EQ(firstLine("run:9:1\n 2: fold:9\n  1: 9\n  !Attributes: 6\n"
                      "fold:9:1\n 1: 9\n",
                      "fold", {{"fold", true}}),
            9u);
}

TEST(SampleProfile, SliceGathersWhatOtherModulesInlined) {
  // With its caller in the module, the loader finds the nested record itself.
  EXPECT_EQ(firstLine(Nested, "fold", Everything), 7u);
  EXPECT_EQ(firstLine(Nested, "fold", {{"fold", true}}), 407u);
  EXPECT_EQ(firstLine(Nested, "fold", {{"fold", true}, {"run", false}}), 407u);
  EXPECT_EQ(firstLine(Nested, "leaf", {{"leaf", true}}), 1000u);
  EXPECT_EQ(firstLine(Nested, "leaf", {{"leaf", true}, {"fold", true}}), 0u);
  EXPECT_EQ(firstLine(Nested, "run", {{"fold", true}}), 0u);
}
