//===- InlineJudge.cpp - What inlining a call gains and costs -------------===//

#include "plugin/analysis/inlining/InlineJudge.h"
#include "plugin/analysis/BranchOdds.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "plugin/analysis/inlining/MachineModel.h"
#include "plugin/analysis/inlining/PropertiesUpdater.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// The most bytes of locals that one callee may add. A caller may gain four
/// times as much in all. One that may recurse is also limited by its StackRoom.
static constexpr uint64_t MaxLocals = 4096;
/// How many levels of a recursion may share one frame, if it has a copy with
/// the original frames to fall back on.
static constexpr uint64_t MaxLevels = 4;

InlineJudge::Facts &InlineJudge::factsOf(Function &F) {
  std::unique_ptr<Facts> &Slot = Known[&F];
  if (!Slot)
    Slot = std::make_unique<Facts>(F);
  return *Slot;
}

CallVerdict linktune::findObstacleInBody(Function &F) {
  InlineResult Viable = isInlineViable(F);
  if (Viable.isSuccess())
    return {};
  if (StringRef(Viable.getFailureReason()) == "recursive call")
    return {Obstacle::Recursive};
  return {Obstacle::Incompatible, Viable.getFailureReason()};
}

/// Why there is no body to inline for \p Call, if there is none.
static Obstacle findMissingBody(const CallBase &Call) {
  const auto *Target =
      dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
  if (!Target)
    return Obstacle::Indirect;
  if (Target->isDeclaration())
    // The link marks what it has resolved to a definition in this program.
    return Target->isDSOLocal() ? Obstacle::NotImported : Obstacle::External;
  if (!Call.getCalledFunction())
    return isa<Function>(Target) ? Obstacle::Incompatible
                                 : Obstacle::Interposable;
  return Obstacle::None;
}

InlineJudge::Stack &InlineJudge::stackOf(Function &F) {
  std::optional<Stack> &Slot = factsOf(F).Frame;
  if (!Slot)
    Slot.emplace(F);
  return *Slot;
}

/// The stack that was in use during \p Call before anything was inlined.
uint64_t InlineJudge::stackBefore(CallBase &Call) {
  const Stack &Caller = stackOf(*Call.getCaller());
  if (auto It = Caller.Merged.find(&Call); It != Caller.Merged.end())
    return It->second;
  return Caller.Before.frameSize();
}

bool InlineJudge::wastesStack(CallBase &Call) {
  const Stack &Caller = stackOf(*Call.getCaller());
  return !reusesFrame(Call) &&
         !StackRoom(*Call.getCaller(), Caller.Before, stackBefore(Call))
              .holds(Caller.Now.Peak);
}

/// Why inlining \p Call would grow its caller's frame too much, or nothing.
StringRef InlineJudge::findFrameObstacle(CallBase &Call) {
  using namespace schema;
  const Stack &Caller = stackOf(*Call.getCaller());
  const Stack &Callee = stackOf(*Call.getCalledFunction());
  StackUse Held = Caller.Now.During.lookup(&Call);
  if (Callee.Now.IsDynamic)
    return cause::Dynamic;
  if (Callee.Now.Peak.Locals > MaxLocals)
    return cause::LargeLocals;
  if (Held.Locals + Callee.Now.Peak.Locals >
      Caller.Before.Locals + 4 * MaxLocals)
    return cause::FullCaller;
  Recursion Ways = recursionOf(*Call.getCaller());
  if (!Ways)
    return "";
  if (Callee.Now.IsRealigned)
    return cause::Realigned;
  StringRef Cause = Ways.Cycle ? cause::Recursion : cause::PossibleRecursion;

  // A recursion through code outside the module would call the original again,
  // and not its copy, so it gets no extra levels.
  uint64_t Levels = Caller.IsCopied && !Ways.IsPossible ? MaxLevels : 1;
  StackRoom Room(*Call.getCaller(), Caller.Before,
                 Levels * Caller.Before.frameSize());
  // A tail call frees the caller's frame while the callee recurses. After
  // inlining, that frame would stay on the stack.
  Recursion Next = recursionOf(*Call.getCalledFunction());
  if (Next && Next.Cycle == Ways.Cycle && reusesFrame(Call) &&
      !StackRoom(*Call.getCaller(), Callee.Before).holds(Caller.Now.Peak))
    return Cause;
  if (Levels == 1 && endsJumpInSmallFrame(Call, Caller.Before, Callee.Now))
    return Cause;
  if (!Room.after(Held).holds(Callee.Now))
    return Cause;
  // Hoisted values are all live at once, so those of each callee add up.
  return Room.holdsSpills(Caller.SpilledBytes + spilledBytes(Call, Callee.Now))
             ? ""
             : Cause;
}

CallVerdict InlineJudge::findObstacle(CallBase &Call) {
  Function &Caller = *Call.getCaller();
  if (Call.isNoInline())
    return {Obstacle::NoInline};
  if (Obstacle Missing = findMissingBody(Call); Missing != Obstacle::None)
    return {Missing};
  Function &Callee = *Call.getCalledFunction();
  if (&Callee == &Caller)
    return {Obstacle::Recursive};
  if (mayBePreempted(Call))
    return {Obstacle::Interposable};
  if (Callee.hasFnAttribute(PlainOnlyMark))
    return {Obstacle::Incompatible,
            Callee.getFnAttribute(PlainOnlyMark).getValueAsString().str()};

  TargetTransformInfo &TTI = FAM.getResult<TargetIRAnalysis>(Callee);
  auto GetTLI = [&](Function &F) -> const TargetLibraryInfo & {
    return FAM.getResult<TargetLibraryAnalysis>(F);
  };
  if (auto Ruling =
          getAttributeBasedInliningDecision(Call, &Callee, TTI, GetTLI)) {
    if (Ruling->isSuccess())
      return {}; // always_inline
    if (Caller.hasOptNone())
      return {Obstacle::OptNone};
    if (Callee.isInterposable())
      return {Obstacle::Interposable};
    if (!TTI.areInlineCompatible(&Caller, &Callee))
      return {Obstacle::TargetFeatures};
    return {Obstacle::Incompatible, Ruling->getFailureReason()};
  }

  Facts &Body = factsOf(Callee);
  if (Body.Properties.counts().TotalInstructionCount > MaxCalleeInstructions ||
      factsOf(Caller).Properties.counts().TotalInstructionCount >
          MaxCallerInstructions)
    return {Obstacle::TooLarge, "", 0, bytesOf(Callee)};
  if (!Body.InBody)
    Body.InBody = findObstacleInBody(Callee);
  if (Body.InBody->Why != Obstacle::None)
    return *Body.InBody;
  if (StringRef Cause = findFrameObstacle(Call); !Cause.empty()) {
    const StackFrame &Frame = stackOf(Callee).Now;
    uint64_t Bytes =
        std::max<uint64_t>(Frame.Peak.total() + spilledBytes(Call, Frame),
                           8 * Frame.Constants.Any);
    return {Obstacle::StackFrame, Cause.str(), 0, double(Bytes),
            double(Frame.Peak.Locals)};
  }
  return {};
}

/// The cycles saved because arguments are constants or point to the caller's
/// locals. At most a third of the callee's work is assumed to go.
double InlineJudge::cyclesSimplified(CallBase &Call) {
  Function &Callee = *Call.getCalledFunction();
  Facts &Body = factsOf(Callee);
  if (!Body.InstructionsPerCall) {
    ControlFlow CFG(Callee);
    Body.InstructionsPerCall =
        profileProperties(CFG, flowOfWeights(CFG), {}, {})
            .ExpectedInstructionsPerCall;
  }

  double Simplified = 0;
  for (Value *Arg : Call.args()) {
    if (isa<Constant>(Arg))
      Simplified += 3;
    else if (isa<AllocaInst>(Arg->stripInBoundsConstantOffsets()))
      Simplified += 6;
  }
  return std::min(Simplified, *Body.InstructionsPerCall / 3);
}

double InlineJudge::bytesOf(Function &F) {
  return predictBytes(factsOf(F).Properties.counts());
}

bool linktune::isLastUse(const CallBase &Call) {
  const Function &Callee = *Call.getCalledFunction();
  return Callee.hasLocalLinkage() && Callee.hasOneLiveUse();
}

double InlineJudge::bytesFreed(const CallBase &Call) {
  return isLastUse(Call) ? bytesOf(*Call.getCalledFunction()) : 0;
}

bool InlineJudge::mayShrink(CallBase &Call) {
  return findMissingBody(Call) == Obstacle::None &&
         (isLastUse(Call) ||
          factsOf(*Call.getCalledFunction())
                  .Properties.counts()
                  .TotalInstructionCount <= 8 + 2 * Call.arg_size());
}

CallVerdict InlineJudge::weigh(CallBase &Call) {
  CallVerdict Verdict = findObstacle(Call);
  if (Verdict.Why != Obstacle::None)
    return Verdict;
  Function &Callee = *Call.getCalledFunction();
  const PropertyCounts &Counts = factsOf(Callee).Properties.counts();
  CallCost Cost = {predictBytes(Counts), predictSavedRegisters(Counts),
                   double(Call.arg_size())};
  if (!isLastUse(Call) && !Call.hasFnAttr(Attribute::AlwaysInline)) {
    auto GetAssumptions = [&](Function &F) -> AssumptionCache & {
      return FAM.getResult<AssumptionAnalysis>(F);
    };
    std::optional<InlineCostFeatures> Seen = getInliningCostFeatures(
        Call, FAM.getResult<TargetIRAnalysis>(Callee), GetAssumptions);
    if (!Seen)
      return {Obstacle::Incompatible, "LLVM's cost analysis refuses it"};
    // The arguments may make some of the callee dead.
    double Dead = (*Seen)[size_t(InlineCostFeatureIndex::dead_blocks)];
    Cost.Bytes *= std::max(1 - Dead / Counts.BasicBlockCount, 0.0);
  }
  Verdict.Cycles = Cost.cyclesSaved() + cyclesSimplified(Call);
  Verdict.Bytes = Cost.bytesAdded();
  return Verdict;
}

void InlineJudge::update(CallBase &Call,
                         function_ref<ArrayRef<CallBase *>()> Inline) {
  Facts &Caller = factsOf(*Call.getCaller());
  StackFrame &Frame = stackOf(*Call.getCaller()).Now;
  const StackFrame &Callee = stackOf(*Call.getCalledFunction()).Now;
  StackUse Inside = Frame.During.lookup(&Call) + Callee.Peak;
  uint64_t Merged = reusesFrame(Call) ? 0 : stackBefore(Call);
  if (!Callee.Jumps)
    Merged += stackOf(*Call.getCalledFunction()).Before.frameSize();
  if (recursionOf(*Call.getCaller()))
    Caller.Frame->SpilledBytes += spilledBytes(Call, Callee);

  PropertiesUpdater Updater(Caller.Properties, Call);
  for (CallBase *Copy : Inline()) {
    Frame.During[Copy] = Inside;
    Caller.Frame->Merged[Copy] = Merged;
  }
  Updater.finish();
  Frame.Peak = Frame.Peak.orElse(Inside);
  Frame.Constants.add(Callee.Constants);
  Frame.IsDynamic |= Callee.IsDynamic;
  Frame.IsRealigned |= Callee.IsRealigned;
  Caller.InBody.reset();
}
