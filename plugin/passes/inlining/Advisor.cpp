//===- Advisor.cpp - Steers LLVM's inliner --------------------------------===//

#include "plugin/passes/inlining/Advisor.h"
#include "plugin/analysis/inlining/InlineJudge.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "plugin/analysis/inlining/Recursion.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InlineAdvisor.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// LLVM's default threshold for `inline` functions. Linktune lowers that
/// option, because LLVM also applies it to hot callees.
static constexpr int PlainHintThreshold = 325;
static constexpr unsigned MaxMeasuredInstructions = 2000;

bool linktune::inlinesWithoutProfile(CallBase &Call, const InlineParams &Params,
                                     FunctionAnalysisManager &FAM) {
  Function &Callee = *Call.getCalledFunction();
  if (mayBePreempted(Call) &&
      (Callee.hasFnAttribute(HotImportMark) || hasMark(Call, ForeignMark)))
    return false;
  auto GetAssumptions = [&](Function &F) -> AssumptionCache & {
    return FAM.getResult<AssumptionAnalysis>(F);
  };
  auto GetTLI = [&](Function &F) -> const TargetLibraryInfo & {
    return FAM.getResult<TargetLibraryAnalysis>(F);
  };
  InlineParams Plain = Params;
  Plain.HintThreshold =
      std::max(Params.HintThreshold.value_or(0), PlainHintThreshold);
  return bool(getInlineCost(Call, Plain,
                            FAM.getResult<TargetIRAnalysis>(Callee),
                            GetAssumptions, GetTLI));
}

/// Whether the profile is the reason that \p Call can be inlined here, or that
/// its callee has extra locals.
static bool owesToProfile(const CallBase &Call) {
  const Function &Callee = *Call.getCalledFunction();
  return hasMark(Call, ExposedMark) || hasMark(Call, GuardedMark) ||
         Callee.hasFnAttribute(GrownMark) ||
         Callee.hasFnAttribute(HotImportMark) ||
         (Callee.hasFnAttribute(SharedMark) && isLastUse(Call));
}

/// Whether endsJumpInSmallFrame() holds for a callee that the profile has
/// changed. Such a callee may look cheaper than it would with no profile.
static bool endsJumpOfChangedCallee(const CallBase &Call) {
  const Function &Caller = *Call.getCaller(),
                 &Callee = *Call.getCalledFunction();
  auto IsExposed = [](const Instruction &I) {
    return isa<CallBase>(I) && hasMark(cast<CallBase>(I), ExposedMark);
  };
  return recursionOf(Caller).Cycle && any_of(instructions(Callee), IsExposed) &&
         endsJumpInSmallFrame(Call, notedStackOf(Caller), StackFrame(Callee));
}

namespace {

class Advisor : public InlineAdvisor {
public:
  Advisor(Module &M, FunctionAnalysisManager &FAM, const InlineParams &Params,
          InlineContext Context)
      : InlineAdvisor(M, FAM, Context), Params(Params),
        Default(M, FAM, Params, Context), PSI(M) {}

private:
  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase &Call) override;
  std::unique_ptr<InlineAdvice> advise(CallBase &Call, bool Inline) {
    return std::make_unique<InlineAdvice>(this, Call, getCallerORE(Call),
                                          Inline);
  }
  bool growsRecursion(CallBase &Call);
  bool ignoresProfile(CallBase &Call);

  const InlineParams Params;
  DefaultInlineAdvisor Default;
  ProfileSummaryInfo PSI;
};

} // namespace

bool Advisor::growsRecursion(CallBase &Call) {
  Function &Caller = *Call.getCaller();
  if (!recursionOf(Caller))
    return false;
  StackFrame Added(*Call.getCalledFunction());
  StackUse Before = notedStackOf(Caller);
  StackRoom Room(Caller, Before);
  if (Added.IsDynamic || Added.IsRealigned ||
      !Room.holdsSpills(spilledBytes(Call, Added)) ||
      !Room.after(Before).holdsConstantsOf(Added))
    return true;
  if (!Added.Peak.total())
    return false;

  // LLVM's inliner does not track frames, so the caller must be measured again.
  // That is too slow for a large caller, where a few more saved registers
  // hardly matter.
  if (Caller.getInstructionCount() > MaxMeasuredInstructions)
    return !Room.after(Before).holds(
        StackUse{Added.Peak.Locals, isLastUse(Call) ? Added.Peak.Saved : 0});
  StackFrame Now(Caller);
  StackUse After = Now.Peak.orElse(Now.During.lookup(&Call) + Added.Peak);
  return After.total() > Now.Peak.total() && !Room.holds(After);
}

/// Whether \p Call is passed the address of a local. Inlining it may remove the
/// local, or let a later call become a tail call.
static bool takesLocal(const CallBase &Call) {
  return any_of(Call.args(), [](const Value *Arg) {
    return isa<AllocaInst>(Arg->stripInBoundsOffsets());
  });
}

bool Advisor::ignoresProfile(CallBase &Call) {
  Function &Caller = *Call.getCaller(), &Callee = *Call.getCalledFunction();
  if (mayBePreempted(Call))
    return true;
  if (hasMark(Call, UnwindingMark))
    return false;
  if (!PSI.isColdCallSite(Call,
                          &FAM.getResult<BlockFrequencyAnalysis>(Caller)) &&
      !PSI.isFunctionEntryCold(&Callee))
    return false;
  Recursion Ways = recursionOf(Caller);
  if (Ways.Cycle || (Ways.IsPossible && takesLocal(Call)))
    return true;
  return !hasMark(Call, SeenMark) &&
         (isLastUse(Call) ||
          FAM.getResult<LoopAnalysis>(Caller).getLoopFor(Call.getParent()));
}

std::unique_ptr<InlineAdvice> Advisor::getAdviceImpl(CallBase &Call) {
  if (!PSI.hasProfileSummary() || Call.hasFnAttr(Attribute::AlwaysInline))
    return Default.getAdvice(Call);
  Function &Caller = *Call.getCaller(), &Callee = *Call.getCalledFunction();
  bool Owes = owesToProfile(Call);
  std::unique_ptr<InlineAdvice> Advice =
      ignoresProfile(Call)
          ? advise(Call, inlinesWithoutProfile(Call, Params, FAM))
          : Default.getAdvice(Call);
  // A hot call has a lower threshold than -O3 gives. If only a cold call of a
  // callee were inlined, each level would hold its locals twice.
  if (!Advice->isInliningRecommended() && recursionOf(Caller).Cycle &&
      !hasMark(Call, UnwindingMark) &&
      inlinesWithoutProfile(Call, Params, FAM)) {
    Advice->recordUnattemptedInlining();
    Advice = advise(Call, true);
  }
  if (Advice->isInliningRecommended() &&
      (endsJumpOfChangedCallee(Call) ||
       (Owes &&
        (Callee.hasFnAttribute(PlainOnlyMark) || growsRecursion(Call))))) {
    Advice->recordUnattemptedInlining();
    return advise(Call, false);
  }
  if (Advice->isInliningRecommended()) {
    if (Owes && sizeOfLocals(Callee))
      Caller.addFnAttr(GrownMark);
    if (Callee.hasFnAttribute(PlainOnlyMark))
      Caller.addFnAttr(Callee.getFnAttribute(PlainOnlyMark));
  }
  return Advice;
}

PreservedAnalyses AdvisePass::run(Module &, ModuleAnalysisManager &AM) {
  AM.registerPass([] {
    return PluginInlineAdvisorAnalysis(
        [](Module &M, FunctionAnalysisManager &FAM, InlineParams Params,
           InlineContext Context) -> InlineAdvisor * {
          return new Advisor(M, FAM, Params, Context);
        });
  });
  return PreservedAnalyses::all();
}
