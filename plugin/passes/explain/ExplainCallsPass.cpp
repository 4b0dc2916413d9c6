//===- ExplainCallsPass.cpp - Why hot calls are still calls ---------------===//

#include "plugin/passes/explain/ExplainCallsPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Linkage.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/analysis/inlining/InlineJudge.h"
#include "plugin/passes/inlining/Allowance.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

static std::string explainFrame(const CallVerdict &V) {
  if (V.Detail == cause::Dynamic)
    return "its stack frame varies in size";
  if (V.Detail == cause::LargeLocals)
    return formatv("its local variables take {0:f0} bytes of stack", V.Figure);
  if (V.Detail == cause::FullCaller)
    return "inlining has already added all that it may to the caller's stack "
           "frame";
  if (V.Detail == cause::Realigned)
    return "it would realign the stack frame of a caller that may recurse";
  return formatv("its stack frame (about {0:f0} bytes) would be added to that "
                 "of a caller that {1}",
                 V.Bytes,
                 V.Detail == cause::Recursion
                     ? "is on a cycle of calls"
                     : "may recurse through code that its module cannot see");
}

static std::string explain(const CallVerdict &V, const CallBase &Call) {
  switch (V.Why) {
  case Obstacle::NoInline:
    return "it is marked noinline";
  case Obstacle::OptNone:
    return "the caller is not optimised";
  case Obstacle::MinSize:
    return "the caller is optimised for minimum size";
  case Obstacle::Interposable:
    return "another definition may replace it when the program is loaded";
  case Obstacle::TargetFeatures:
    return "it needs processor features that the caller lacks";
  case Obstacle::Incompatible:
    return V.Detail.empty() ? "its type is not that of the call" : V.Detail;
  case Obstacle::Recursive:
    return Call.isIndirectCall()
               ? "a test for its leading target would grow the stack frames "
                 "of a recursion"
               : "it is recursive";
  case Obstacle::StackFrame:
    return explainFrame(V);
  case Obstacle::External:
    return "it is in a shared library";
  case Obstacle::NotBitcode:
  case Obstacle::NotImported:
    return "its body is in another object, and was not imported";
  case Obstacle::OverBudget:
    return explainBudget(V.Bytes, V.Cycles);
  case Obstacle::TooLarge:
    return formatv("it (about {0:f0} bytes) or its caller is too large",
                   V.Bytes);
  case Obstacle::Indirect:
    return "the profile names no target for it";
  case Obstacle::NoLeadingTarget:
    return formatv("no target leads, or is worth another test; the first has "
                   "{0:P0} of the calls",
                   V.Figure);
  case Obstacle::TargetUnavailable:
    return formatv("its leading target, with {0:P0} of the calls, is not in "
                   "this module, may be replaced, or has another type",
                   V.Figure);
  case Obstacle::Disabled:
    return "LLVM left it, and Linktune's inliner is turned off";
  case Obstacle::None:
  case Obstacle::Late:
    return "it became a hot direct call only after inlining was planned";
  }
  llvm_unreachable("every obstacle is explained");
}

void ExplainCallsPass::explainCall(CallBase &Call, double Count,
                                   InlineJudge &Judge) {
  // The inliner leaves its reason on each call. But later passes drop that from
  // some calls, and make others direct, so those must be judged again.
  CallVerdict Verdict = verdictOn(Call).value_or(CallVerdict());
  bool WasIndirect = Verdict.Why == Obstacle::NoLeadingTarget ||
                     Verdict.Why == Obstacle::TargetUnavailable;
  if (Verdict.Why == Obstacle::None || (WasIndirect && !Call.isIndirectCall()))
    Verdict = Judge.findObstacle(Call);
  if (Verdict.Why == Obstacle::None)
    Verdict.Why = Obstacle::Late;
  if (!InlinerRan &&
      is_contained({Obstacle::Late, Obstacle::Indirect, Obstacle::NotImported},
                   Verdict.Why))
    Verdict.Why = Obstacle::Disabled;

  bool Indirect = Call.isIndirectCall();
  OptimizationRemarkMissed Remark(
      Indirect ? pass::Promote : pass::Inline,
      Indirect ? name::NotPromoted : name::NotInlined, &Call);
  if (Indirect)
    Remark << "hot indirect call not promoted in '";
  else
    Remark << "hot callee '"
           << ore::NV(key::Callee, Call.getCalledOperand()->stripPointerCasts())
           << "' not inlined into '";
  Remark << ore::NV(key::Caller, Call.getCaller())
         << "': " << ore::NV(key::Explanation, explain(Verdict, Call));
  auto Keys = keysOf(Verdict);
  StringRef Callee = Call.getCalledOperand()->stripPointerCasts()->getName();
  if (!Indirect && Link.Runtime.lookup(Callee) != Provider::None)
    Keys.emplace_back(key::DefinedBy,
                      Link.isStandard(Callee) ? ByRuntime : ByReplacement);
  else if (Verdict.Why == Obstacle::External && !Link.Runtime.empty())
    Keys.emplace_back(key::DefinedBy, ByOther);
  if (Function *Body = Call.getCalledFunction();
      Verdict.Why == Obstacle::StackFrame && Body && !Body->isDeclaration())
    Keys.emplace_back(key::Bytes, uint64_t(Judge.bytesOf(*Body)));
  std::optional<unsigned> Budget;
  if (Verdict.Why == Obstacle::OverBudget)
    Budget = Allowed.budgetFor(Verdict.Wanted);
  else if (is_contained({Obstacle::NotImported, Obstacle::External},
                        Verdict.Why))
    Budget = Allowed.budgetToImport(plainName(Callee));
  if (Budget)
    Keys.emplace_back(key::BudgetNeeded, *Budget);
  addPlaceKeys(Call.getDebugLoc(), Keys);
  emitRemark(std::move(Remark), {Count, isEstimated(Call)}, Keys);
}

/// Whether the code generator will do the work of \p Call inline.
static bool isExpandedLater(CallBase &Call, FunctionAnalysisManager &FAM) {
  Function &Caller = *Call.getCaller();
  const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(Caller);
  LibFunc Callee;
  if (!TLI.getLibFunc(Call, Callee) || !TLI.has(Callee))
    return false;
  const TargetTransformInfo &TTI = FAM.getResult<TargetIRAnalysis>(Caller);
  if (Callee == LibFunc_sqrt || Callee == LibFunc_sqrtf)
    return TTI.haveFastSqrt(Call.getType());
  if (Callee != LibFunc_memcmp && Callee != LibFunc_bcmp)
    return false;
  auto *Length = dyn_cast<ConstantInt>(Call.getArgOperand(2));
  auto Loads =
      TTI.enableMemCmpExpansion(Caller.hasOptSize(), Callee == LibFunc_bcmp);
  return Length && Loads && !Loads.LoadSizes.empty() &&
         Length->getValue().ule(Loads.MaxNumLoads * Loads.LoadSizes.front());
}

/// The hot calls of \p F, with their counts. Unrolling and jump threading copy
/// a call with its whole count, so only the first copy of each call is
/// returned.
static auto findHotCalls(Function &F, const ProfileSummaryInfo &PSI) {
  using Origin = std::tuple<const void *, unsigned, unsigned, const void *>;
  MapVector<Origin, std::pair<CallBase *, uint64_t>> Calls;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    uint64_t Count = 0;
    if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm() ||
        Call->doesNotReturn() || !extractProfTotalWeight(I, Count) ||
        !PSI.isHotCount(Count))
      continue;
    Origin From = {Call, 0, 0, nullptr};
    if (const DILocation *Loc = I.getDebugLoc(); Loc && Loc->getLine())
      From = {Loc->getInlinedAt(), Loc->getLine(), Loc->getColumn(),
              Call->getCalledFunction()};
    auto &[First, Largest] = Calls[From];
    First = First ? First : Call;
    Largest = std::max(Largest, Count);
  }
  return to_vector(make_second_range(Calls));
}

PreservedAnalyses ExplainCallsPass::run(Module &M, ModuleAnalysisManager &AM) {
  if (!wantsRemarks(M.getContext(), pass::Inline) &&
      !wantsRemarks(M.getContext(), pass::Promote))
    return PreservedAnalyses::all();

  ProfileSummaryInfo PSI(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  InlineJudge Judge(FAM);
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      for (auto [Call, Count] : findHotCalls(F, PSI))
        if (!isExpandedLater(*Call, FAM))
          explainCall(*Call, Count, Judge);
  return PreservedAnalyses::all();
}
