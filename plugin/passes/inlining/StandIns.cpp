//===- StandIns.cpp - Lets a recursion be inlined safely ------------------===//

#include "plugin/passes/inlining/StandIns.h"
#include "plugin/analysis/BranchOdds.h"
#include "plugin/analysis/inlining/InlineJudge.h"
#include "plugin/analysis/inlining/Recursion.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/passes/inlining/Bodies.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace linktune;

/// In a larger recursion, the calls are a small part of the work.
static constexpr unsigned MaxInstructions = 1000;

static bool canCopy(const Function &F) {
  // A label's address belongs to one body, and a copy would mix up the two.
  return !F.isInterposable() && !F.hasFnAttribute(PreemptibleMark) &&
         !F.hasFnAttribute(PlainOnlyMark) &&
         !F.hasFnAttribute(Attribute::NoInline) &&
         !F.hasFnAttribute(Attribute::AlwaysInline) &&
         !F.isPresplitCoroutine() &&
         none_of(F, [](const BasicBlock &BB) { return BB.hasAddressTaken(); });
}

static bool isWorthCopying(ArrayRef<Function *> Members,
                           const ProfileSummaryInfo &PSI) {
  unsigned Instructions = 0;
  bool IsHot = false;
  for (const Function *F : Members) {
    Instructions += F->getInstructionCount();
    IsHot |= PSI.isHotCount(entryCount(*F).value_or(0));
    if (!canCopy(*F))
      return false;
  }
  return IsHot && Instructions <= MaxInstructions;
}

/// Visits the direct calls in \p F, each with the function that it reaches.
static void forEachCall(Function &F,
                        function_ref<void(CallBase &, Function *)> Visit) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (auto *Callee = dyn_cast<Function>(
              Call->getCalledOperand()->stripPointerCastsAndAliases()))
        Visit(*Call, Callee);
}

StandIns::StandIns(Module &M, const ProfileSummaryInfo &PSI, InlineJudge &Judge,
                   FunctionAnalysisManager &FAM)
    : Judge(Judge), FAM(FAM) {
  MapVector<unsigned, SmallVector<Function *, 1>> Closed;
  for (Function &F : M)
    if (Recursion Ways = recursionOf(F); Ways.Cycle && !Ways.IsOpen)
      Closed[Ways.Cycle].push_back(&F);
  for (ArrayRef<Function *> Members : make_second_range(Closed)) {
    if (!isWorthCopying(Members, PSI))
      continue;
    Cycle &Copied = Cycles.emplace_back();
    for (Function *F : Members) {
      ValueToValueMapTy Values;
      Function *Copy = Copied[F] = CloneFunction(F, Values);
      Copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
      forgetTestsOf(*Copy);
      Originals[Copy] = F;
      Judge.noteCopied(*F);
      forEachCall(*F, [&](CallBase &, Function *Callee) {
        if (Callee == F)
          Copies[F] = Copy;
      });
    }
  }
}

void StandIns::finish(const Cycle &Members) {
  for (auto [Original, Copy] : Members)
    Copy->replaceAllUsesWith(Original);
  DenseMap<Function *, double> Entering;
  for (Function *Original : make_first_range(Members))
    if (!Original->isDeclarationForLinker())
      forEachCall(*Original, [&](CallBase &Call, Function *Callee) {
        Function *Copy = Members.lookup(Callee);
        if (!Copy || !Judge.wastesStack(Call))
          return;
        Call.setCalledOperand(Copy);
        Entering[Copy] += callCount(Call).value_or(0);
      });

  for (auto [Original, Copy] : Members) {
    Judge.forget(*Copy);
    FAM.clear(*Copy, Copy->getName());
    if (Entering.empty()) {
      Copy->eraseFromParent();
      continue;
    }
    forEachCall(*Copy, [&](CallBase &Call, Function *Callee) {
      if (Function *Other = Members.lookup(Callee))
        Call.setCalledOperand(Other);
    });
    // Code that reads profiles recognises this suffix as that of a clone.
    Copy->setName(Original->getName() + ".specialized.0");
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->removeFnAttr(HotImportMark);
    Copy->addFnAttr(SharedMark);
    ControlFlow CFG(*Copy);
    writeCounts(CFG, flowOfWeights(CFG), Entering.lookup(Copy));
  }
}

void StandIns::finish() {
  for (const Cycle &Members : Cycles)
    finish(Members);
}

Function &StandIns::originalOf(Function &F) const {
  Function *Original = Originals.lookup(&F);
  return Original ? *Original : F;
}
