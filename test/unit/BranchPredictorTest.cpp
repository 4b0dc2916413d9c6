//===- BranchPredictorTest.cpp - The odds of branches, on parsed IR -------===//

#include "plugin/analysis/predictor/BranchPredictor.h"
#include "plugin/flow/BranchModel.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;
using namespace linktune;

namespace {

/// The prediction for the function @f of a module, which is checked to be a
/// set of probabilities.
class Prediction {
public:
  explicit Prediction(const std::string &Text) {
    SMDiagnostic Problem;
    M = parseAssemblyString(Text, Problem, Context);
    if (!M)
      report_fatal_error(Problem.getMessage());
    CFG.emplace(*M->getFunction("f"));
    Edges = BranchPredictor(*M).predict(*CFG).Edge;
    for (unsigned Node : CFG->graph().nodes()) {
      double Sum = 0;
      for (unsigned Edge : CFG->graph().edges(Node)) {
        EXPECT_GT(Edges[Edge], 0);
        Sum += Edges[Edge];
      }
      EXPECT_NEAR(Sum, !CFG->graph().successors(Node).empty(), 1e-9);
    }
  }

  /// The probability of the first edge to the block named \p Name.
  double to(StringRef Name) const {
    for (unsigned Edge : CFG->graph().edges())
      if (CFG->block(CFG->graph().target(Edge)).getName() == Name)
        return Edges[Edge];
    report_fatal_error("no edge to " + Name);
  }

  std::vector<double> Edges;

private:
  LLVMContext Context;
  std::unique_ptr<Module> M;
  std::optional<ControlFlow> CFG;
};

/// A loop on a counter %i of 8 bits, whose sum with the step is %next.
double leaveLoop(StringRef Start, int Step, StringRef Stay) {
  return Prediction(formatv(R"(
    define void @f(i8 %n) {{
    entry:
      br label %loop
    loop:
      %i = phi i8 [ {0}, %entry ], [ %next, %loop ]
      %next = add i8 %i, {1}
      %stay = icmp {2}
      br i1 %stay, label %loop, label %out
    out:
      ret void
    })",
                            Start, Step, Stay))
      .to("out");
}

/// A function that calls @g if \p Branch goes to %call.
std::string callIf(StringRef Branch, StringRef Rest = "declare void @g()") {
  return formatv(R"(
    define void @f(i32 %x, ptr %p) {{
      {0}
    call:
      call void @g()
      br label %out
    out:
      ret void
    }
    {1})",
                 Branch, Rest);
}

constexpr StringLiteral IfSeven = R"(%c = icmp eq i32 %x, 7
                                     br i1 %c, label %call, label %out)";

TEST(BranchPredictor, CountsConstantTrips) {
  EXPECT_NEAR(leaveLoop("0", 1, "ne i8 %next, 10"), 1. / 10, 1e-12);
  EXPECT_NEAR(leaveLoop("0", 1, "ult i8 %i, 10"), 1. / 11, 1e-12);
  EXPECT_NEAR(leaveLoop("0", 3, "ugt i8 10, %next"), 1. / 4, 1e-12);
  EXPECT_NEAR(leaveLoop("20", -2, "sgt i8 %next, -1"), 1. / 11, 1e-12);
  EXPECT_NEAR(leaveLoop("0", 1, "ne i8 %next, 0"), 1. / 256, 1e-12);
  EXPECT_GT(leaveLoop("5", 1, "ult i8 %i, 3"), 0.999);
}

TEST(BranchPredictor, OtherLoopsRunSeveralTimes) {
  for (double Leave : {leaveLoop("0", 1, "ne i8 %next, %n"),
                       leaveLoop("0", 1, "slt i8 %next, %n")}) {
    EXPECT_LT(Leave, 1. / 2);
    EXPECT_GT(Leave, 1. / 100);
  }
}

TEST(BranchPredictor, ErrorPathsAreRare) {
  auto Call = [](StringRef G) {
    return Prediction(callIf(IfSeven, G)).to("call");
  };
  EXPECT_GT(Call("declare void @g()"), 0.02);
  EXPECT_LT(Call("declare void @g() noreturn"), 0.001);
  EXPECT_LT(Call("declare void @g() cold"), 0.001);
  EXPECT_LT(Call(R"(define void @g() { call void @report() ret void }
                    define void @report() { call void @perror(ptr null)
                                            ret void }
                    declare void @perror(ptr))"),
            0.001);
}

TEST(BranchPredictor, WorkBeforeExitIsNotAnError) {
  EXPECT_GT(Prediction(R"(
    declare void @exit(i32) noreturn
    define void @f(i1 %go, ptr %p) {
      br i1 %go, label %work, label %out
    work:
      %more = load volatile i1, ptr %p
      br i1 %more, label %work, label %end
    end:
      call void @exit(i32 0)
      unreachable
    out:
      ret void
    })")
                .to("work"),
            0.1);
}

TEST(BranchPredictor, UsesWhatCallersPass) {
  auto Call = [](int Passed) {
    std::string Rest = "declare void @g() define void @caller() {";
    for (int I = 0; I != 8; ++I)
      Rest += formatv("call void @f(i32 {0}, ptr null)\n", Passed);
    return Prediction(callIf(IfSeven, Rest + "ret void }")).to("call");
  };
  EXPECT_GT(Call(7), Call(8) + 0.1);
}

TEST(BranchPredictor, IgnoresWeightsAndTheOrderOfSides) {
  double Plain = Prediction(callIf(IfSeven)).to("call");
  EXPECT_EQ(Plain, Prediction(callIf((IfSeven + ", !prof !0").str(), R"(
      declare void @g()
      !0 = !{!"branch_weights", i32 1000, i32 1})"))
                       .to("call"));
  EXPECT_NEAR(Plain,
              Prediction(callIf(R"(%c = icmp ne i32 %x, 7
                                   br i1 %c, label %out, label %call)"))
                  .to("call"),
              1e-12);
}

TEST(BranchPredictor, WeighsOtherTerminators) {
  Prediction P(R"(
    declare void @g()
    declare i32 @personality(...)
    define void @f(i32 %x, ptr %p) personality ptr @personality {
      invoke void @g() to label %pick unwind label %pad
    pick:
      switch i32 %x, label %never [ i32 0, label %jump  i32 1, label %asm ]
    jump:
      indirectbr ptr %p, [label %out, label %never]
    asm:
      callbr void asm "", "!i"() to label %through [label %out]
    through:
      br label %out
    pad:
      landingpad { ptr, i32 } cleanup
      br label %out
    never:
      unreachable
    out:
      ret void
    })");
  EXPECT_LT(P.to("pad"), 1e-5);
  EXPECT_LT(P.to("never"), 0.001);
  EXPECT_EQ(P.to("jump"), P.to("asm"));
  EXPECT_GT(P.to("out"), 0.999);
  EXPECT_GT(P.to("through"), 0.9);
}

TEST(BranchPredictor, TakesAnyControlFlow) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Size = 1; Size != 80; ++Size) {
    auto Label = [&] { return "label %b" + std::to_string(Random() % Size); };
    std::string Text = "define void @f(i1 %c, i8 %x) { br label %b0\n";
    for (unsigned I = 0; I != Size; ++I) {
      std::string A = Label(), B = Label();
      const std::string Ends[] = {
          "ret void",
          "unreachable",
          "br " + A,
          formatv("br i1 %c, {0}, {1}", A, B),
          formatv("br i1 true, {0}, {1}", A, B),
          formatv("switch i8 %x, {0} [i8 1, {1} i8 2, {0}]", A, B)};
      Text += formatv("b{0}: {1}\n", I, Ends[Random() % std::size(Ends)]);
    }
    EXPECT_EQ(Prediction(Text + "}").Edges, Prediction(Text + "}").Edges);
  }
}

TEST(BranchPredictor, TakesADeepNest) {
  constexpr unsigned Depth = 30000;
  std::string Text = "define void @f(i1 %c) { br label %h0\n";
  for (unsigned I = 0; I != Depth; ++I)
    Text += formatv("h{0}: br label %h{1}\n"
                    "l{1}: br i1 %c, label %h{0}, label %l{0}\n",
                    I, I + 1);
  Text += formatv("h{0}: br label %l{0}\n l0: ret void }", Depth);
  EXPECT_EQ(Prediction(Text).Edges.size(), 3 * Depth + 2);
}

TEST(BranchModel, IsSymmetric) {
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Round = 0; Round != 200; ++Round) {
    BranchFeatures Features;
    for (uint8_t &Value : Features.Values)
      Value = Random() % FeatureLimit;
    double First = predictFirstSide(Features);
    EXPECT_TRUE(First > 0 && First < 1);
    Features.swapSides();
    EXPECT_NEAR(First + predictFirstSide(Features), 1, 1e-12);
  }
}

} // namespace
