//===- PropertiesUpdaterTest.cpp - Updates against fresh counts -----------===//

#include "plugin/analysis/inlining/PropertiesUpdater.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace linktune;

namespace {

/// Writes functions with any control flow: cycles with several entries, blocks
/// that nothing reaches, shared landing pads, and perhaps no way to return.
/// Every value is a pointer that may be called, so that calls become direct.
class RandomProgram {
public:
  static constexpr unsigned NumFunctions = 6;

  explicit RandomProgram(unsigned Seed) : Random(Seed) {
    OS << "declare ptr @outside(ptr, i32)\n"
          "declare i32 @personality(...)\n"
          "declare void @llvm.donothing()\n";
    for (unsigned F : seq(NumFunctions))
      writeFunction(F, 1 + pick(F < NumFunctions / 2 ? 3 : 14));
  }

  const std::string &text() const { return Text; }

private:
  struct Block {
    bool IsPad = false;
    std::string Terminator;
    /// One for each edge into the block.
    std::vector<std::string> Incoming;
  };

  unsigned pick(unsigned Choices) { return Random() % Choices; }

  std::string function() {
    return pick(4) ? formatv("@f{0}", pick(NumFunctions)).str() : "@outside";
  }

  std::string value(unsigned BB) {
    const std::string Choices[] = {"null", "%p", function(), "%v0",
                                   formatv("%v{0}", BB)};
    return Choices[pick(std::size(Choices))];
  }

  std::string call(StringRef Argument) {
    return formatv("ptr {0}(ptr {1}, i32 {2})",
                   pick(4) ? function() : Argument.str(), Argument,
                   pick(4) ? "%n" : "1");
  }

  std::string edge(unsigned From, ArrayRef<unsigned> Targets, bool WithResult) {
    unsigned To = Targets[pick(Targets.size())];
    // Edges between the same two blocks must carry the same value.
    std::string Suffix = formatv(", %b{0}]", From);
    std::vector<std::string> &Incoming = Blocks[To].Incoming;
    if (!Incoming.empty() && StringRef(Incoming.back()).ends_with(Suffix))
      Incoming.push_back(Incoming.back());
    else
      Incoming.push_back(
          "[" + (WithResult ? formatv("%r{0}", From) : value(From)) + Suffix);
    return formatv("label %b{0}", To);
  }

  std::string terminator(unsigned BB, ArrayRef<unsigned> Plain,
                         ArrayRef<unsigned> Pads) {
    unsigned Kind = Plain.empty() ? pick(3) : pick(BB ? 12 : 9) + (BB ? 0 : 3);
    if (Kind < 2)
      return "ret ptr " + value(BB);
    if (Kind == 2)
      return pick(2) ? "unreachable" : "resume i32 0";
    SmallVector<unsigned> Others(Pads);
    // LLVM cannot inline a resume through an invoke in its own landing pad.
    erase(Others, BB);
    bool Invokes = Kind >= 8 && !Others.empty();
    std::string First = edge(BB, Plain, Invokes);
    if (Invokes) {
      std::string Call = call(formatv("%v{0}", BB).str());
      return formatv("%r{0} = invoke {1} to {2} unwind {3}", BB, Call, First,
                     edge(BB, Others, false));
    }
    if (Kind < 5)
      return "br " + First;
    std::string Second = edge(BB, Plain, false);
    if (Kind > 5)
      return formatv("br i1 %c, {0}, {1}", First, Second);
    return formatv("switch i32 %n, {0} [i32 1, {1} i32 2, {2}]", First, Second,
                   edge(BB, Plain, false));
  }

  void writeBlock(unsigned BB) {
    const Block &B = Blocks[BB];
    OS << 'b' << BB << ":\n";
    std::string Input = "%p";
    if (!B.Incoming.empty() && pick(4)) {
      Input = formatv("%phi{0}", BB);
      OS << Input << " = phi ptr " << join(B.Incoming, ", ") << '\n';
    }
    if (B.IsPad)
      OS << "%pad" << BB << " = landingpad i32 cleanup\n";
    if (!pick(3))
      OS << formatv("%a{0} = alloca ptr\nstore ptr {1}, ptr %a{0}\n", BB,
                    Input);
    if (!pick(4))
      OS << "call void @llvm.donothing()\n";
    if (pick(3))
      OS << formatv("%v{0} = call {1}\n", BB, call(Input));
    else
      OS << formatv("%v{0} = load ptr, ptr {1}\n", BB, Input);
    if (!pick(3))
      OS << "call " << call(formatv("%v{0}", BB).str()) << '\n';
    if (BB == 0)
      OS << "%c = icmp eq i32 %n, 1\n";
    OS << B.Terminator << '\n';
  }

  void writeFunction(unsigned F, unsigned Size) {
    Blocks.assign(Size, {});
    SmallVector<unsigned> Plain, Pads;
    for (unsigned BB : seq(1U, Size)) {
      Blocks[BB].IsPad = !pick(4);
      (Blocks[BB].IsPad ? Pads : Plain).push_back(BB);
    }
    for (unsigned BB : seq(Size))
      Blocks[BB].Terminator = terminator(BB, Plain, Pads);
    OS << "define ptr @f" << F
       << "(ptr %p, i32 %n) personality ptr @personality {\n";
    for (unsigned BB : seq(Size))
      writeBlock(BB);
    OS << "}\n";
  }

  std::mt19937 Random;
  std::string Text;
  raw_string_ostream OS{Text};
  std::vector<Block> Blocks;
};

class PropertiesUpdaterTest : public testing::Test {
protected:
  /// The limits are low so that blocks often change class.
  static constexpr PropertyOptions Detailed{true, 7, 3, 1};

  void parse(StringRef Text) {
    SMDiagnostic Fault;
    M = parseAssemblyString(Text, Fault, Context);
    ASSERT_TRUE(M) << Fault.getMessage().str() << '\n' << Text.str();
    ASSERT_FALSE(verifyModule(*M, &errs()));
  }

  static std::vector<CallBase *> inlinableCalls(Function &F) {
    std::vector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction())
          if (!Callee->isDeclaration() && Callee != &F)
            Calls.push_back(Call);
    return Calls;
  }

  static bool inlineCall(FunctionProperties &Caller, CallBase &Call) {
    PropertiesUpdater Updater(Caller, Call);
    InlineFunctionInfo Info;
    bool Inlined = InlineFunction(Call, Info).isSuccess();
    Updater.finish();
    return Inlined;
  }

  /// Inlines the first call in @caller, and checks the update.
  FunctionProperties inlineFirst(bool Succeeds = true) {
    Function &F = *M->getFunction("caller");
    FunctionProperties Properties(F, Detailed);
    EXPECT_EQ(toString(Properties.verify()), "");
    EXPECT_EQ(inlineCall(Properties, *inlinableCalls(F).front()), Succeeds);
    EXPECT_EQ(toString(Properties.verify()), "");
    return Properties;
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
};

TEST_F(PropertiesUpdaterTest, AgreesWithAFreshCountOnRandomPrograms) {
  unsigned Invokes = 0, InOneBlockLoops = 0, CutOff = 0;
  for (unsigned Seed : seq(200U)) {
    SCOPED_TRACE("seed " + std::to_string(Seed));
    ASSERT_NO_FATAL_FAILURE(parse(RandomProgram(Seed).text()));
    std::mt19937 Random(Seed);
    std::vector<FunctionProperties> All;
    std::vector<Function *> Functions;
    for (Function &F : *M) {
      if (F.isDeclaration())
        continue;
      Functions.push_back(&F);
      All.emplace_back(F, Seed % 4 ? Detailed : PropertyOptions());
    }

    for (unsigned Step = 0; Step < 40; ++Step) {
      unsigned Caller = Random() % All.size();
      std::vector<CallBase *> Calls = inlinableCalls(*Functions[Caller]);
      if (Calls.empty())
        continue;
      CallBase &Call = *Calls[Random() % Calls.size()];
      if (Call.getCalledFunction()->size() > 30)
        continue;
      BasicBlock *BB = Call.getParent();
      Invokes += isa<InvokeInst>(Call);
      InOneBlockLoops += is_contained(successors(BB), BB);
      int64_t Blocks = All[Caller].counts().BasicBlockCount;
      ASSERT_TRUE(inlineCall(All[Caller], Call));
      ASSERT_EQ(toString(All[Caller].verify()), "") << "step " << Step;
      CutOff += All[Caller].counts().BasicBlockCount < Blocks;
    }
    for (const FunctionProperties &Properties : All)
      ASSERT_EQ(toString(Properties.verify()), "");
  }
  // The programs must hold the hard cases.
  EXPECT_GT(Invokes, 100U);
  EXPECT_GT(InOneBlockLoops, 100U);
  EXPECT_GT(CutOff, 100U);
}

TEST_F(PropertiesUpdaterTest, DropsACycleThatIsCutOff) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    define void @stop() { unreachable }
    define void @caller(i1 %c) {
      call void @stop()
      br label %a
    a: br label %b
    b: br i1 %c, label %a, label %end
    end: ret void
    })"));
  FunctionProperties Properties = inlineFirst();
  EXPECT_EQ(Properties.counts().BasicBlockCount, 1);
  EXPECT_EQ(Properties.topLevelLoopCount(), 0);
}

TEST_F(PropertiesUpdaterTest, KeepsACycleThatHasAnotherEntry) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    define void @stop() { unreachable }
    define void @caller(i1 %c) {
      br i1 %c, label %call, label %b
    call:
      call void @stop()
      br label %a
    a: br label %b
    b: br label %a
    })"));
  FunctionProperties Properties = inlineFirst();
  EXPECT_EQ(Properties.counts().BasicBlockCount, 4);
  EXPECT_EQ(Properties.topLevelLoopCount(), 1);
}

TEST_F(PropertiesUpdaterTest, SurvivesAFailedInlining) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    define void @callee() gc "shadow-stack" { ret void }
    define void @caller() gc "erlang" {
      call void @callee()
      ret void
    })"));
  EXPECT_EQ(inlineFirst(/*Succeeds=*/false).counts().TotalInstructionCount, 2);
}

TEST_F(PropertiesUpdaterTest, SeesTheReturnAfterAMustTailCallGo) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    declare i32 @outside(i32)
    define i32 @callee(i32 %n) {
      %r = musttail call i32 @outside(i32 %n)
      ret i32 %r
    }
    define i32 @caller(i32 %n) {
      %r = musttail call i32 @callee(i32 %n)
      ret i32 %r
    })"));
  EXPECT_EQ(inlineFirst().counts().TotalInstructionCount, 2);
}

TEST_F(PropertiesUpdaterTest, SeesTheCopyOfAByValArgument) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    define void @callee(ptr byval(i64) %p) {
      store i64 0, ptr %p
      ret void
    }
    define void @caller(ptr %p) {
      br label %next
    next:
      call void @callee(ptr byval(i64) %p)
      ret void
    })"));
  EXPECT_GT(inlineFirst().counts().IntrinsicCount, 0);
}

TEST_F(PropertiesUpdaterTest, HandlesAnInvokeInItsOwnLandingPad) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    declare void @outside(i32)
    define void @callee(i32 %n) { ret void }
    define void @caller() personality ptr @outside {
    entry:
      invoke void @outside(i32 0) to label %end unwind label %pad
    pad:
      %n = phi i32 [0, %entry], [1, %pad]
      landingpad i32 cleanup
      invoke void @callee(i32 %n) to label %end unwind label %pad
    end: ret void
    })"));
  EXPECT_EQ(inlineFirst().topLevelLoopCount(), 0);
}

TEST_F(PropertiesUpdaterTest, HandlesFunclets) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    declare void @outside()
    declare i32 @__CxxFrameHandler3(...)
    define void @callee() personality ptr @__CxxFrameHandler3 {
      invoke void @outside() to label %end unwind label %clean
    clean:
      %pad = cleanuppad within none []
      cleanupret from %pad unwind to caller
    end: ret void
    }
    define void @caller() personality ptr @__CxxFrameHandler3 {
      invoke void @callee() to label %end unwind label %dispatch
    dispatch:
      %switch = catchswitch within none [label %catch] unwind to caller
    catch:
      %pad = catchpad within %switch []
      catchret from %pad to label %end
    end: ret void
    })"));
  EXPECT_EQ(inlineFirst().counts().BasicBlockCount, 6);
}

TEST_F(PropertiesUpdaterTest, TheCheckerNamesWhatDiffers) {
  ASSERT_NO_FATAL_FAILURE(parse(R"(
    define void @caller(ptr %p) {
      store i32 0, ptr %p
      ret void
    })"));
  Function &F = *M->getFunction("caller");
  FunctionProperties Properties(F);
  F.front().front().eraseFromParent();
  EXPECT_EQ(
      toString(Properties.verify()),
      "StoreInstCount of 'caller' is 1, but a fresh count gives 0\n"
      "TotalInstructionCount of 'caller' is 2, but a fresh count gives 1");
}

} // namespace
