//===- Updater.cpp - Updating properties against counting again -----------===//

#include "bench/micro/Micro.h"
#include "plugin/analysis/inlining/PropertiesUpdater.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace linktune;

static constexpr unsigned Inlinings = 5000;
/// Every recount would take minutes. Their cost grows evenly, so the one in the
/// middle of each run of this many is timed, and stands for the run.
static constexpr unsigned RecountStride = 250;

static constexpr StringLiteral Callees = R"(
  declare void @outside(ptr)
  define i32 @clamp(ptr %p, i32 %n) {
    %slot = alloca i32
    store i32 %n, ptr %slot
    %low = icmp slt i32 %n, 0
    br i1 %low, label %fix, label %end
  fix:
    call void @outside(ptr %slot)
    br label %end
  end:
    %r = load i32, ptr %slot
    ret i32 %r
  }
  define i32 @get(ptr %p, i32 %n) {
    %r = load i32, ptr %p
    ret i32 %r
  }
  define void @fail(ptr %p) {
    call void @outside(ptr %p)
    unreachable
  })";

namespace {
/// A caller is a piece of text, repeated with {0} its number and {1} the next.
struct Shape {
  const char *Name, *Start, *Piece, *End;
};
} // namespace

static constexpr Shape Shapes[] = {
    {"one block", "", "%n{1} = call i32 @clamp(ptr %p, i32 %n{0})\n",
     "ret void"},
    {"branches in a loop", "br label %b0\nb0:\n",
     "br i1 %c, label %t{0}, label %b{1}\n"
     "t{0}: call i32 @clamp(ptr %p, i32 %n0)\nbr label %b{1}\nb{1}:\n",
     "br i1 %c, label %b0, label %end\nend: ret void"},
    {"invokes with one landing pad", "",
     "%n{1} = invoke i32 @get(ptr %p, i32 %n{0})\n"
     "to label %b{1} unwind label %pad\nb{1}:\n",
     "ret void\npad: %e = landingpad i32 cleanup\nresume i32 %e"},
    {"callees that do not return", "",
     "br i1 %c, label %t{0}, label %b{1}\n"
     "t{0}: call void @fail(ptr %p)\nbr label %b{1}\nb{1}:\n",
     "ret void"}};

static std::string moduleText(const Shape &S) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << Callees
     << "define void @caller(ptr %p, i32 %n0, i1 %c) personality ptr @outside {"
     << S.Start;
  for (unsigned I : seq(Inlinings))
    OS << formatv(S.Piece, I, I + 1);
  OS << S.End << '}';
  return Text;
}

static std::unique_ptr<Module> parse(StringRef Text, LLVMContext &Context) {
  SMDiagnostic Fault;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Fault, Context);
  if (!M)
    Fault.print("micro", errs());
  if (!M || verifyModule(*M, &errs()))
    exit(1);
  return M;
}

static void timeShape(const Shape &S, PropertyOptions Opts, raw_ostream &OS) {
  LLVMContext Context;
  std::unique_ptr<Module> M = parse(moduleText(S), Context);
  Function &F = *M->getFunction("caller");
  std::vector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);

  FunctionProperties Properties(F, Opts);
  double Updating = 0, Recounting = 0;
  for (unsigned I : seq(Inlinings)) {
    std::optional<PropertiesUpdater> Updater;
    Updating += micro::seconds([&] { Updater.emplace(Properties, *Calls[I]); });
    InlineFunctionInfo Info;
    if (!InlineFunction(*Calls[I], Info).isSuccess())
      report_fatal_error("a call was not inlined");
    Updating += micro::seconds([&] { Updater->finish(); });
    if (I % RecountStride == RecountStride / 2)
      Recounting += RecountStride *
                    micro::seconds([&] { FunctionProperties Fresh(F, Opts); });
  }
  ExitOnError("micro: ")(Properties.verify());
  OS << formatv("| {0} | {1} | {2:f1} | {3:f0} | {4:f0} |\n", S.Name,
                Opts.Detailed ? "detailed" : "base", Updating * 1000,
                Recounting * 1000, Recounting / Updating);
}

void micro::timeUpdater(raw_ostream &OS) {
  OS << "Function properties over " << Inlinings
     << " inlinings into one caller.\n\n"
        "| Caller | Properties | Updating, ms | Recounting, ms | Ratio |\n"
        "|---|---|--:|--:|--:|\n";
  for (const Shape &S : Shapes)
    for (bool Detailed : {false, true})
      timeShape(S, {Detailed}, OS);
}
