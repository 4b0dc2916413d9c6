//===- PromotePass.cpp - Makes hot indirect calls direct ------------------===//

#include "plugin/passes/inlining/PromotePass.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/analysis/inlining/CallVerdict.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "plugin/passes/inlining/Bodies.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "plugin/profile/InlinePlan.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/IndirectCallVisitor.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

#define DEBUG_TYPE "linktune-promote"

ALWAYS_ENABLED_STATISTIC(NumPromoted,
                         "Number of targets of indirect calls promoted");

static constexpr unsigned MaxTargets = 3;

/// The functions of a module by the hash that a profile knows them by. Null
/// stands for a hash that two of them share.
using TargetTable = DenseMap<uint64_t, Function *>;

static TargetTable findTargets(Module &M) {
  TargetTable Targets;
  auto Add = [&](StringRef Name, Function &F) {
    auto [It, IsNew] = Targets.try_emplace(MD5Hash(Name), &F);
    if (It->second != &F)
      It->second = nullptr;
  };
  for (Function &F : M) {
    Add(sampleprof::FunctionSamples::getCanonicalFnName(F), F);
    Add(getIRPGOFuncName(F, /*InLTO=*/true), F);
  }
  return Targets;
}

static void promote(CallBase &Call, Function &Target, uint64_t Count,
                    uint64_t Reaching, uint64_t Total, const Linkage &Link) {
  if (wantsRemarks(Call.getContext(), pass::Promote)) {
    SmallVector<RemarkKey> Keys;
    addPlaceKeys(Call.getDebugLoc(), Keys);
    emitRemark(OptimizationRemark(pass::Promote, name::PromotedCall, &Call)
                   << "promoted hot indirect call in '"
                   << ore::NV(key::Caller, Call.getCaller()) << "' to '"
                   << ore::NV(key::Callee, &Target) << "', which takes "
                   << ore::NV(key::Count, Count) << " of "
                   << ore::NV(key::TotalCount, Total) << " calls",
               {double(Count)}, Keys);
  }

  ++NumPromoted;
  uint64_t Scale = Reaching / UINT32_MAX + 1;
  CallBase &Direct = promoteCallWithIfThenElse(
      Call, &Target,
      MDBuilder(Call.getContext())
          .createBranchWeights(Count / Scale, (Reaching - Count) / Scale));
  setBranchWeights(Direct, {uint32_t(Count / Scale)}, /*IsExpected=*/false);
  securePromotion(Direct, Link);
}

static void promoteTargets(CallBase &Call, const TargetTable &Targets,
                           ProfileSummaryInfo &PSI, const Linkage &Link) {
  uint64_t Total = 0;
  auto Seen = getValueProfDataFromInst(Call, IPVK_IndirectCallTarget,
                                       MaxTargets + 1, Total);
  if (Seen.empty() || !PSI.isHotCount(Total))
    return;

  ArrayRef<InstrProfValueData> Rest = Seen;
  uint64_t Reaching = Total;
  CallVerdict Verdict;
  for (; !Rest.empty(); Rest = Rest.drop_front()) {
    uint64_t Count = std::min(Rest.front().Count, Reaching);
    Function *Target = Targets.lookup(Rest.front().Value);
    Verdict = {Obstacle::NoLeadingTarget,
               Target ? Target->getName().str() : ""};
    Verdict.Figure = Count / std::max<double>(Reaching, 1);
    // Test the hotness of the call, not of the target. In a flat profile, a
    // call may be barely hot, and then none of its targets is.
    if (Verdict.Figure < MinTargetShare || !PSI.isHotCount(Reaching) ||
        Seen.size() - Rest.size() == MaxTargets)
      break;
    Verdict.Why = Call.getCaller()->hasMinSize() ? Obstacle::MinSize
                                                 : Obstacle::TargetUnavailable;
    // ThinLTO may have dropped the body behind a declaration as dead.
    if (Verdict.Why == Obstacle::MinSize || !Target ||
        !hasFinalBody(*Target, Link) ||
        Target->getCallingConv() != Call.getCallingConv() ||
        !isLegalToPromote(Call, Target))
      break;
    Verdict.Why = Obstacle::Recursive;
    // Promotion can grow a small recursive frame. The test keeps its target's
    // address in a register across other calls, and each arm keeps its own
    // copies of values.
    if (holdsSmallFrame(Call, notedStackOf(*Call.getCaller()), *Target))
      break;
    promote(Call, *Target, Count, Reaching, Total, Link);
    Reaching -= Count;
  }

  Call.setMetadata(LLVMContext::MD_prof, nullptr);
  if (Rest.empty())
    return;
  annotateValueSite(*Call.getModule(), Call, Rest, Reaching,
                    IPVK_IndirectCallTarget, Rest.size());
  leaveVerdict(Call, Verdict);
}

PreservedAnalyses PromotePass::run(Module &M, ModuleAnalysisManager &AM) {
  ProfileSummaryInfo &PSI = AM.getResult<ProfileSummaryAnalysis>(M);
  TargetTable Targets = findTargets(M);
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasOptNone())
      for (CallBase *Call : findIndirectCalls(F))
        promoteTargets(*Call, Targets, PSI, Link);
  return PreservedAnalyses::none();
}

PreservedAnalyses LLVMPromotionPass::run(Module &M, ModuleAnalysisManager &AM) {
  return PGOIndirectCallPromotion(/*IsInLTO=*/true, HasSamples).run(M, AM);
}
