//===- StandIns.cpp - Lets a recursive function be inlined ----------------===//

#include "plugin/passes/inlining/StandIns.h"
#include "plugin/analysis/Counts.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace linktune;

/// In a larger function, the calls are a small part of the work.
static constexpr unsigned MaxInstructions = 1000;

static bool needsStandIn(const Function &F, const ProfileSummaryInfo &PSI) {
  if (F.isDeclaration() || F.isInterposable() ||
      F.hasFnAttribute(Attribute::NoInline) ||
      F.hasFnAttribute(Attribute::AlwaysInline) ||
      !PSI.isHotCount(entryCount(F).value_or(0)) ||
      F.getInstructionCount() > MaxInstructions)
    return false;
  // A label's address belongs to one body, and a copy would mix up the two.
  if (any_of(F, [](const BasicBlock &BB) { return BB.hasAddressTaken(); }))
    return false;
  return any_of(F.users(), [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->getCalledFunction() == &F && Call->getCaller() == &F;
  });
}

StandIns::StandIns(Module &M, const ProfileSummaryInfo &PSI,
                   FunctionAnalysisManager &FAM)
    : FAM(FAM) {
  for (Function &F : M)
    if (needsStandIn(F, PSI))
      Copies[&F] = nullptr;
  for (auto &[Original, Copy] : Copies) {
    ValueToValueMapTy Values;
    Copy = CloneFunction(Original, Values);
    Copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
    Originals[Copy] = Original;
  }
}

StandIns::~StandIns() {
  for (auto [Original, Copy] : Copies) {
    Copy->replaceAllUsesWith(Original);
    FAM.clear(*Copy, Copy->getName());
    Copy->eraseFromParent();
  }
}

Function &StandIns::originalOf(Function &F) const {
  Function *Original = Originals.lookup(&F);
  return Original ? *Original : F;
}
