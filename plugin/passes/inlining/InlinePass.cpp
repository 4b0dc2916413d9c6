//===- InlinePass.cpp - Inlines the best gain per byte first --------------===//

#include "plugin/passes/inlining/InlinePass.h"
#include "plugin/analysis/Remarks.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/analysis/inlining/InlineJudge.h"
#include "plugin/flow/CallCost.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/passes/inlining/Allowance.h"
#include "plugin/passes/inlining/StandIns.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <cmath>
#include <deque>
#include <queue>

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

#define DEBUG_TYPE "linktune-inline"

ALWAYS_ENABLED_STATISTIC(NumInlined, "Number of calls inlined");
ALWAYS_ENABLED_STATISTIC(NumDeclined, "Number of hot calls not inlined");
ALWAYS_ENABLED_STATISTIC(NumOverBudget,
                         "Number of hot calls that the budget left");
ALWAYS_ENABLED_STATISTIC(NumBytesAllowed, "Number of bytes in the budget");
ALWAYS_ENABLED_STATISTIC(NumBytesSpent, "Number of bytes spent, as predicted");
ALWAYS_ENABLED_STATISTIC(NumDeleted,
                         "Number of functions deleted after inlining");

namespace {

/// The chain of inlinings that brought a call into its caller.
struct Origin {
  const Function *Callee;
  const Origin *Parent;
};

struct Site {
  WeakVH Call;
  const Origin *From;
};

class Inliner {
public:
  Inliner(Module &M, ModuleAnalysisManager &AM, Allowance &Allowed)
      : M(M),
        FAM(AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager()),
        PSI(AM.getResult<ProfileSummaryAnalysis>(M)), Judge(FAM),
        Recursions(M, PSI, Judge, FAM), Allowed(Allowed) {}

  void run();

private:
  bool isHot(const CallBase &Call) const {
    return PSI.isHotCount(callCount(Call).value_or(0));
  }
  void addSite(Instruction &I, const Origin *From);
  void consider(unsigned Number, bool HasTurn);
  Obstacle afford(CallBase &Call, CallVerdict &Verdict, double Growth,
                  double Rank);
  double bytesWanted() const;
  bool inlineCall(CallBase &Call, const Origin *From,
                  const CallVerdict &Verdict, double Growth);
  void takeCalls(Function &Callee, Function &Caller, uint64_t Taken);
  void eraseIfDead(Function &F);

  Module &M;
  FunctionAnalysisManager &FAM;
  ProfileSummaryInfo &PSI;
  InlineJudge Judge;
  StandIns Recursions;
  Allowance &Allowed;
  double BytesAllowed = 0, BytesLeft = 0;
  /// The total size of the calls that have not fitted in the allowance so far.
  double BytesRefused = 0;
  /// The gain per byte of the last call that was charged to the allowance.
  double LastRank = 0;

  std::vector<Site> Sites;
  std::deque<Origin> Origins;
  /// By rank, and among equals the earliest site first.
  std::priority_queue<std::pair<double, int64_t>> Ranking;
  SetVector<Function *> Changed;
  SmallVector<Function *> Dead;
};

} // namespace

/// Calls the function itself in place of an alias that can only stand for it,
/// as that of a C++ constructor does.
static void seeThroughAlias(CallBase &Call) {
  auto *Alias = dyn_cast<GlobalAlias>(Call.getCalledOperand());
  auto *Target = Alias ? dyn_cast<Function>(Alias->getAliasee()) : nullptr;
  if (Target && !Alias->isInterposable() && !Target->isInterposable() &&
      Alias->isDSOLocal() && Target->isDSOLocal())
    Call.setCalledOperand(Target);
}

static bool cameFrom(const Origin *From, const Function *Callee) {
  while (From && From->Callee != Callee)
    From = From->Parent;
  return From;
}

void Inliner::addSite(Instruction &I, const Origin *From) {
  if (!isCountedCall(I) || cast<CallBase>(I).isInlineAsm())
    return;
  auto &Call = cast<CallBase>(I);
  seeThroughAlias(Call);
  // Only calls within a recursion go to the copy. Those from outside just start
  // it, and are few.
  if (Function *Copy = Recursions.copyOf(Call.getCalledFunction());
      Copy && Recursions.copyOf(Call.getCaller()) && !cameFrom(From, Copy))
    Call.setCalledOperand(Copy);
  Sites.push_back({&I, From});
  consider(Sites.size() - 1, /*HasTurn=*/false);
}

/// Ranks a site. Counts fall and callees grow as inlining goes on, so a site is
/// ranked again when its turn comes, and is inlined only if it is still first.
void Inliner::consider(unsigned Number, bool HasTurn) {
  auto *Call = cast_or_null<CallBase>(Sites[Number].Call);
  if (!Call)
    return;
  bool Hot = isHot(*Call), Always = Call->hasFnAttr(Attribute::AlwaysInline);
  if (!Hot && !Always && !Judge.mayShrink(*Call))
    return;

  Function *Callee = Call->getCalledFunction();
  CallVerdict Verdict =
      cameFrom(Sites[Number].From, Callee) || Recursions.copyOf(Callee)
          ? CallVerdict{Obstacle::Recursive}
          : Judge.weigh(*Call);
  if (Verdict.Why == Obstacle::None) {
    double Rank = Always ? HUGE_VAL
                         : gainPerByte(callCount(*Call).value_or(0),
                                       Verdict.Cycles, Verdict.Bytes);
    if (!HasTurn || (!Ranking.empty() && Rank < Ranking.top().first)) {
      Ranking.emplace(Rank, -int64_t(Number));
      return;
    }
    double Growth = Verdict.Bytes - Judge.bytesFreed(*Call);
    double BytesBefore = BytesLeft;
    Verdict.Why =
        Always ? Obstacle::None : afford(*Call, Verdict, Growth, Rank);
    if (Verdict.Why == Obstacle::None) {
      if (!inlineCall(*Call, Sites[Number].From, Verdict, Growth))
        BytesLeft = BytesBefore;
      return;
    }
  }
  if (Hot) {
    ++NumDeclined;
    leaveVerdict(*Call, Verdict);
  }
}

/// The allowance that would have covered all calls so far. Refused calls count
/// double: inlining them would add further calls, and would make their callers
/// more expensive to inline.
double Inliner::bytesWanted() const {
  constexpr double Margin = 2;
  return BytesAllowed - BytesLeft + Margin * BytesRefused;
}

/// Charges \p Growth to the allowance, or says why \p Call cannot be inlined.
Obstacle Inliner::afford(CallBase &Call, CallVerdict &Verdict, double Growth,
                         double Rank) {
  Function &Caller = *Call.getCaller();
  if (!isHot(Call)) {
    // A cold body would spread a hot caller over more cache lines.
    bool Dilutes =
        Verdict.Bytes > 0 && !PSI.isColdCount(entryCount(Caller).value_or(0));
    return Growth > 0 || Dilutes ? Obstacle::OverBudget : Obstacle::None;
  }
  if (Growth <= 0)
    return Obstacle::None;
  if (Caller.hasMinSize())
    return Obstacle::MinSize;
  if (Growth > BytesLeft) {
    ++NumOverBudget;
    BytesRefused += Growth;
    Verdict.Figure = LastRank;
    Verdict.Wanted = bytesWanted();
    return Obstacle::OverBudget;
  }
  BytesLeft -= Growth;
  LastRank = Rank;
  return Obstacle::None;
}

static OptimizationRemark describe(CallBase &Call, Function &Callee, bool Hot) {
  OptimizationRemark Remark(pass::Inline, Hot ? name::HotInline : name::Inline,
                            &Call);
  Remark << (Hot ? "inlined hot callee '" : "inlined '")
         << ore::NV(key::Callee, &Callee) << "' into '"
         << ore::NV(key::Caller, Call.getCaller()) << "'";
  return Remark;
}

/// Returns false if LLVM refuses to inline \p Call.
bool Inliner::inlineCall(CallBase &Call, const Origin *From,
                         const CallVerdict &Verdict, double Growth) {
  Function &Caller = *Call.getCaller(), &Callee = *Call.getCalledFunction();
  PlaceCount Place = {callCount(Call).value_or(0), isEstimated(Call)};
  bool Hot = isHot(Call);
  std::optional<OptimizationRemark> Remark;
  if (wantsRemarks(M.getContext(), pass::Inline))
    Remark.emplace(describe(Call, Recursions.originalOf(Callee), Hot));
  const DILocation *Loc = Call.getDebugLoc();

  auto GetAssumptions = [&](Function &F) -> AssumptionCache & {
    return FAM.getResult<AssumptionAnalysis>(F);
  };
  InlineFunctionInfo Info(GetAssumptions);
  Info.UpdateProfile = false;
  InlineResult Result = InlineResult::success();
  Judge.update(Call, [&] {
    Result = InlineFunction(Call, Info, /*MergeAttributes=*/true);
    return ArrayRef(Info.InlinedCallSites);
  });
  if (!Result.isSuccess()) {
    leaveVerdict(Call, {Obstacle::Incompatible, Result.getFailureReason()});
    return false;
  }
  ++NumInlined;
  if (Remark) {
    auto Keys = keysOf({Obstacle::None, "", Verdict.Cycles, Growth});
    if (Hot)
      addPlaceKeys(Loc, Keys);
    emitRemark(std::move(*Remark), Place, Keys);
  }

  // The copy takes this call's share of the callee's counts. The callee's own
  // count may be the smaller, as both come from samples.
  uint64_t Taken = Place.Count, Total = entryCount(Callee).value_or(0);
  for (CallBase *Copy : Info.InlinedCallSites) {
    if (Total)
      scaleProfData(*Copy, std::min(Taken, 2 * Total), Total);
    if (Place.Estimated)
      setEstimated(*Copy, true);
    setMark(*Copy, ExposedMark);
  }
  if (sizeOfLocals(Callee))
    Caller.addFnAttr(GrownMark);
  takeCalls(Callee, Caller, Taken);
  Changed.insert(&Caller);

  eraseIfDead(Callee);
  const Origin *Through = &Origins.emplace_back(Origin{&Callee, From});
  for (CallBase *Copy : Info.InlinedCallSites)
    addSite(*Copy, Through);
  return true;
}

/// Lowers the counts of \p Callee by the calls that \p Caller no longer makes.
void Inliner::takeCalls(Function &Callee, Function &Caller, uint64_t Taken) {
  // An imported body or a stand-in is never emitted. It serves only as a
  // template for further inlining, so it keeps its counts.
  Function &Emitted = Recursions.originalOf(Callee);
  uint64_t Entries = entryCount(Emitted).value_or(0);
  if (Emitted.hasAvailableExternallyLinkage() || !Taken || !Entries)
    return;
  // A function that inlines a copy of itself does the same total work as
  // before, so the counts of the copy and of the rest are scaled down equally.
  if (&Emitted == &Caller)
    Taken = double(Entries) * Taken / (entryCount(Callee).value_or(0) + Taken);
  updateProfileCallee(&Emitted, -int64_t(std::min(Taken, Entries - 1)));
  Changed.insert(&Emitted);
}

/// Deletes the body of \p F at once if it is dead, since its calls would
/// otherwise still count as uses of their callees.
void Inliner::eraseIfDead(Function &F) {
  if (!F.hasLocalLinkage() || F.hasComdat() || !F.hasZeroLiveUses())
    return;
  F.removeDeadConstantUsers();
  Judge.forget(F);
  FAM.clear(F, F.getName());
  F.dropAllReferences();
  Dead.push_back(&F);
}

void Inliner::run() {
  // Nothing is inlined into an imported body, which is never emitted. Its calls
  // are ranked once they have been copied into a caller.
  auto Emitted = make_filter_range(
      M, [](const Function &F) { return !F.isDeclarationForLinker(); });
  for (Function &F : Emitted) {
    Allowed.addFunction(profileName(F), Judge.bytesOf(F));
    for (Instruction &I : instructions(F))
      addSite(I, nullptr);
  }
  BytesLeft = BytesAllowed = Allowed.bytes();

  while (!Ranking.empty()) {
    unsigned Number = -Ranking.top().second;
    Ranking.pop();
    consider(Number, /*HasTurn=*/true);
  }

  Allowed.WantedInAll = bytesWanted();
  NumBytesAllowed += BytesAllowed;
  NumBytesSpent += BytesAllowed - BytesLeft;
  Recursions.finish();

  // Make the counts consistent again. Copied branches still have the callee's
  // weights, and constant arguments have removed some of them.
  for (Function *F : Changed)
    spreadCounts(*F);
  NumDeleted += Dead.size();
  for (Function *F : Dead)
    F->eraseFromParent();
}

PreservedAnalyses InlinePass::run(Module &M, ModuleAnalysisManager &AM) {
  Inliner(M, AM, Allowed).run();
  return PreservedAnalyses::none();
}
