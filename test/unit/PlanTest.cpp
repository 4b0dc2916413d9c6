//===- PlanTest.cpp - Tests of the plan, with no linker -------------------===//

#include "lto/plan/Plan.h"
#include "lto/plan/LinkerCommand.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace linktune;

/// A function of about \p Size instructions that calls \p Callees.
static std::string define(StringRef Name, unsigned Size,
                          ArrayRef<StringRef> Callees = {},
                          StringRef Linkage = "") {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "define " << Linkage << " void @" << Name << "(ptr %p) {\n";
  for (StringRef Callee : Callees)
    OS << "call void @" << Callee << "(ptr %p)\n";
  while (Size--)
    OS << "store volatile i8 0, ptr %p\n";
  OS << "ret void\n}\n";
  for (StringRef Callee : Callees)
    OS << "declare void @" << Callee << "(ptr)\n";
  return Text;
}

namespace {

class PlanTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(sys::fs::createUniqueDirectory("plan", Folder));
    Profile = cantFail(
        SampleProfile::read(MemoryBuffer::getMemBuffer("work:3000:1000\n"
                                                       " 1: 1000 hot:1000\n"
                                                       "hot:1000:1000\n"
                                                       " 1: 1000\n")));
    addObject("work.o", define("a_default", 1) +
                            define("work", 1, {"hot", "small", "large"}));
    addObject("callees.o",
              define("hot", 500) + define("small", 20) + define("large", 500));
  }
  void TearDown() override {
    std::ignore = sys::fs::remove_directories(Folder);
  }

  raw_fd_ostream addInput(StringRef Name) {
    std::error_code EC;
    return {Arguments.emplace_back((Folder + "/" + Name).str()), EC};
  }

  void addObject(StringRef Name, const std::string &Functions) {
    LLVMContext Context;
    SMDiagnostic Problem;
    std::unique_ptr<Module> M = parseAssemblyString(
        "target datalayout = \"e\"\ntarget triple = \"x86_64-linux\"\n" +
            Functions,
        Problem, Context);
    ASSERT_TRUE(M) << Problem.getMessage().str();
    ProfileSummaryInfo PSI(*M);
    ModuleSummaryIndex Index = buildModuleSummaryIndex(*M, nullptr, &PSI);
    raw_fd_ostream OS = addInput(Name);
    WriteBitcodeToFile(*M, OS, /*ShouldPreserveUseListOrder=*/false, &Index);
  }

  Plan plan() const {
    std::vector<const char *> Argv = {"ld.lld"};
    for (const std::string &Argument : Arguments)
      Argv.push_back(Argument.c_str());
    return planLink(Opts, Profile.get(),
                    LinkerCommand::parse(Argv, vfs::getRealFileSystem()));
  }

  using Names = std::vector<std::string>;
  Names imports() const {
    Plan P = plan();
    EXPECT_LE(P.Imports.size(), 1U);
    return P.Imports.empty() ? Names() : P.Imports.front().Symbols;
  }

  SmallString<64> Folder;
  std::vector<std::string> Arguments;
  std::unique_ptr<SampleProfile> Profile;
  Options Opts;
};

} // namespace

TEST_F(PlanTest, ImportsWhatIsHotOrSmall) {
  EXPECT_EQ(imports(), Names({"hot", "small"}));
}

TEST_F(PlanTest, FollowsLLVMsLimit) {
  Opts.Imports.Limit = 10;
  EXPECT_EQ(imports(), Names({"hot"}));
  Opts.Imports.Limit = 4;
  EXPECT_EQ(imports(), Names());
  // LLVM would then import the hot one by itself.
  Opts.Imports.Limit = 1000;
  EXPECT_EQ(imports(), Names());
}

TEST_F(PlanTest, LeavesImportsToLLVM) {
  Opts.Inline = false;
  EXPECT_EQ(imports(), Names());
  EXPECT_TRUE(plan().EarlyDefaults.empty());
  Opts.Inline = true;
  Profile.reset();
  EXPECT_EQ(imports(), Names());
  EXPECT_FALSE(plan().Summary);
}

TEST_F(PlanTest, LandmarkHasNoTwin) {
  addObject("weak.o", define("a_default", 1, {}, "weak"));
  ASSERT_EQ(plan().Imports.size(), 1U);
  EXPECT_EQ(plan().Imports.front().Landmark, "work");
}

TEST_F(PlanTest, NamesWhatItCannotRead) {
  addInput("damaged.o") << "BC\xC0\xDE....";
  Plan P = plan();
  ASSERT_EQ(P.Unread.size(), 1U);
  EXPECT_TRUE(StringRef(P.Unread.front()).contains("damaged.o'"));
  EXPECT_EQ(imports(), Names({"hot", "small"}));
}

TEST_F(PlanTest, ReadsTheLinkersOptions) {
  EXPECT_FALSE(plan().Link.MayFold || plan().Link.MayPreempt);
  append_range(Arguments, Names{"--icf=all", "-shared", "--wrap", "hot"});
  std::string Text;
  raw_string_ostream OS(Text);
  plan().print(OS);
  for (StringRef Line : {"may be folded: yes\n", "may be preempted: yes\n",
                         "redirected: hot\n", "work.o: hot, small\n"})
    EXPECT_TRUE(StringRef(Text).contains(Line)) << Text;
}

TEST_F(PlanTest, JobsAgreeWithTheirLink) {
  // Its one call is more than the budget of a small program can buy.
  Opts.InlineBudget = 0.00001;
  Plan Link = plan(), Job = planBackEnds(Opts, Profile.get(), Linkage());
  ASSERT_TRUE(Link.Inlining && Job.Inlining);
  EXPECT_GT(Link.Inlining->threshold(), 0);
  EXPECT_EQ(Job.Inlining->threshold(), Link.Inlining->threshold());
  EXPECT_EQ(Job.Inlining->budget(), Link.Inlining->budget());
  EXPECT_EQ(Job.PassDefaults.size(), Link.PassDefaults.size());
}
