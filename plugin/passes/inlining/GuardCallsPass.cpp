//===- GuardCallsPass.cpp - Lets preemptible calls be inlined -------------===//

#include "plugin/passes/inlining/GuardCallsPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/passes/inlining/Advisor.h"
#include "plugin/passes/inlining/Bodies.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-guard-calls"

ALWAYS_ENABLED_STATISTIC(NumGuarded, "Number of preemptible calls guarded");

static void guard(CallBase &Call, uint32_t Count, const Linkage &Link) {
  Function &Callee = *Call.getCalledFunction();
  CallBase &Guarded = versionCallSite(
      Call, bodyOf(Callee, Link),
      MDBuilder(Call.getContext()).createBranchWeights(Count, 0));
  setMark(Guarded, GuardedMark);
  setBranchWeights(Guarded, {Count}, /*IsExpected=*/false);
  setBranchWeights(Call, {0}, /*IsExpected=*/false);
}

PreservedAnalyses GuardCallsPass::run(Module &M, ModuleAnalysisManager &AM) {
  ProfileSummaryInfo &PSI = AM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<std::pair<CallBase *, uint64_t>> Calls;
  for (Function &F : M) {
    if (F.hasOptNone() || F.hasOptSize() || !(entryCount(F) > 0))
      continue;
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || !mayBePreempted(*Call) || Call->isNoInline())
        continue;
      uint64_t Count =
          PSI.getProfileCount(*Call, &FAM.getResult<BlockFrequencyAnalysis>(F))
              .value_or(0);
      if (PSI.isHotCount(Count) &&
          !inlinesWithoutProfile(*Call, getInlineParams(), FAM))
        Calls.emplace_back(Call, Count);
    }
  }
  NumGuarded += Calls.size();
  for (auto [Call, Count] : Calls)
    guard(*Call, std::min<uint64_t>(Count, UINT32_MAX), Link);
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

/// Ends the name of the declaration that stands for a function's symbol.
static constexpr char HiddenSuffix[] = ".linktune.symbol";

PreservedAnalyses HideBodiesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (!F.hasFnAttribute(PreemptibleMark))
      continue;
    for (Use &U : make_early_inc_range(F.uses())) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      if (!Call || !Call->isCallee(&U) || !hasMark(*Call, ForeignMark) ||
          !mayBePreempted(*Call))
        continue;
      FunctionCallee Symbol = M.getOrInsertFunction(
          (F.getName() + HiddenSuffix).str(), F.getFunctionType());
      cast<Function>(Symbol.getCallee())->setCallingConv(F.getCallingConv());
      U.set(Symbol.getCallee());
    }
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses UnhideBodiesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &Symbol : make_early_inc_range(M)) {
    StringRef Name = Symbol.getName();
    if (!Name.consume_back(HiddenSuffix))
      continue;
    // An imported function has gone if nothing else used it.
    if (GlobalValue *Real = M.getNamedValue(Name)) {
      Symbol.replaceAllUsesWith(Real);
      Symbol.eraseFromParent();
    } else {
      Symbol.setName(Name.str());
    }
  }
  return PreservedAnalyses::none();
}
