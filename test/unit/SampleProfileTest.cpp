//===- SampleProfileTest.cpp - Tests of reading and slicing ---------------===//

#include "plugin/profile/SampleProfile.h"
#include "plugin/profile/ProfileFile.h"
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

/// The count that a module's slice has on the first line of \p Name.
static uint64_t firstLine(StringRef Bytes, StringRef Name,
                          const SampleProfile::Definitions &Module) {
  LLVMContext Context;
  auto File = MemoryBuffer::getMemBufferCopy(slice(Bytes, Module));
  auto Reader =
      SampleProfileReader::create(File, Context, *vfs::getRealFileSystem());
  EXPECT_FALSE((*Reader)->read());
  const FunctionSamples *Samples = (*Reader)->getSamplesFor(Name);
  return Samples ? *Samples->findSamplesAt(1, 0) : 0;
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
  EXPECT_TRUE(failsWith("f:1:1\n\t1: 1\n", "line 2: a tab"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 1\n  2: 1\n", "line 3: indented too far"));
  EXPECT_TRUE(failsWith("f:1:1\n 1:234\n", "line 2: expected one space"));
  EXPECT_TRUE(failsWith("f:1:1\n 1: 2x\n", "line 2: Expected"));
  EXPECT_TRUE(failsWith("f:1:1\r 1: 1\r", "line 1: a carriage return"));
  EXPECT_TRUE(failsWith("Dear reader\n", "line 1: expected a function"));
  EXPECT_TRUE(failsWith("PERFILE2........", "perf's own data"));
  EXPECT_TRUE(failsWith("\x81rforpl\xFF........", "raw instrumented"));
  EXPECT_TRUE(failsWith("\xFFlprofi\x81........", "an instrumented profile"));
  EXPECT_TRUE(failsWith(StringRef("\xFF\xFE"
                                  "f\0:\0",
                                  6),
                        "UTF-8"));
}

TEST(SampleProfile, LimitsNesting) {
  auto Deep = [](unsigned Depth) {
    std::string Text = "f:1:1\n";
    for (unsigned I = 1; I != Depth; ++I)
      Text += std::string(I, ' ') + "1: f:1\n";
    return Text + std::string(Depth, ' ') + "1: 1\n";
  };
  EXPECT_TRUE(bool(read(Deep(MaxInlineDepth))));
  EXPECT_TRUE(failsWith(Deep(MaxInlineDepth + 1), "limit of 1000"));
}

TEST(SampleProfile, RefusesEveryTruncation) {
  std::string Binary = slice(Nested);
  for (size_t Size = 0; Size != Binary.size(); ++Size)
    EXPECT_TRUE(failsWith(Binary.substr(0, Size), "p.prof")) << Size;
}

TEST(SampleProfile, RefusesAFileWithoutItsSummary) {
  // The first entry of the section table follows the magic, version and count.
  std::string Binary = slice(Nested);
  Binary[21] = 1;
  EXPECT_TRUE(failsWith(Binary, "damaged"));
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

TEST(SampleProfile, SliceGathersWhatOtherModulesInlined) {
  // With its caller in the module, the loader finds the nested record itself.
  EXPECT_EQ(firstLine(Nested, "fold", Everything), 7u);
  EXPECT_EQ(firstLine(Nested, "fold", {{"fold", true}}), 407u);
  EXPECT_EQ(firstLine(Nested, "fold", {{"fold", true}, {"run", false}}), 407u);
  EXPECT_EQ(firstLine(Nested, "leaf", {{"leaf", true}}), 1000u);
  EXPECT_EQ(firstLine(Nested, "leaf", {{"leaf", true}, {"fold", true}}), 0u);
  EXPECT_EQ(firstLine(Nested, "run", {{"fold", true}}), 0u);
}
