//===- ExplainInliningPass.cpp - What others inlined ----------------------===//

#include "plugin/passes/explain/ExplainInliningPass.h"
#include "plugin/analysis/BlockCounts.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/inlining/CallVerdict.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;
using Notes = ExplainInliningPass::Notes;
using UsersCall = ExplainInliningPass::UsersCall;

static void explain(const DILocation &Site, const DISubprogram &Callee,
                    const Instruction &First, PlaceCount Place, StringRef By) {
  RemarkKey CalleeKey = sourceFunctionKey(Callee);
  CalleeKey.Key = key::Callee;
  SmallVector<RemarkKey> Keys = {{key::InlinedBy, By}};
  addPlaceKeys(&Site, Keys);
  emitRemark(OptimizationRemark(pass::Inline, name::HotInline, DebugLoc(&Site),
                                First.getParent())
                 << "inlined hot callee '" << CalleeKey << "' into '"
                 << ore::NV(key::Caller, First.getFunction()) << "'",
             Place, Keys);
}

static void noteInlined(const Function &F, Notes &Kept) {
  forEachInlinedCall(F, [&](auto &Site, auto &Callee, auto &) {
    Kept.AlreadyInlined.insert(sourceCall(Site, Callee));
  });
}

/// Reports what the loader inlined. No code has been moved since, so the count
/// of a callee's first instruction is the count of the call.
static void explainReplay(Function &F, const ProfileSummaryInfo &PSI,
                          const Notes &Kept) {
  if (!entryCount(F))
    return;
  BlockCounts Counts(F);
  forEachInlinedCall(F, [&](auto &Site, auto &Callee, auto &First) {
    PlaceCount Place = Counts.of(*First.getParent());
    if (PSI.isHotCount(Place.Count) &&
        !Kept.AlreadyInlined.contains(sourceCall(Site, Callee)))
      explain(Site, Callee, First, Place, ByReplay);
  });
}

static UsersCall usersCall(const DILocation &Site, const DISubprogram &Callee) {
  const DILocation *User = usersLine(Site);
  return {sourceCall(Site, Callee),
          User && User != &Site ? sourceCall(*User, Callee) : SourceCall()};
}

/// The count that was noted for a call, or null. The function that holds the
/// call may have been inlined into the user's code only after it was noted, so
/// this also looks for it without a user's call.
static PlaceCount *findHotCall(const DILocation &Site,
                               const DISubprogram &Callee, Notes &Kept) {
  UsersCall Key = usersCall(Site, Callee);
  auto It = Kept.HotCalls.find(Key);
  if (It == Kept.HotCalls.end())
    It = Kept.HotCalls.find({Key.first, {}});
  return It == Kept.HotCalls.end() ? nullptr : &It->second;
}

/// Visits the calls in \p F whose callee has a body and a line table.
static void forEachCall(const Function &F,
                        function_ref<void(const CallBase &, const DILocation &,
                                          const DISubprogram &)>
                            Visit) {
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && Callee->getSubprogram() && I.getDebugLoc())
      Visit(*Call, *I.getDebugLoc(), *Callee->getSubprogram());
  }
}

static void noteHotCalls(const Function &F, const ProfileSummaryInfo &PSI,
                         Notes &Kept) {
  forEachCall(F, [&](auto &Call, auto &Site, auto &Callee) {
    if (double Count = callCount(Call).value_or(0); PSI.isHotCount(Count)) {
      PlaceCount &Sum = Kept.HotCalls[usersCall(Site, Callee)];
      Sum.Count += Count;
      Sum.Estimated |= isEstimated(Call);
    }
  });
}

/// Subtracts the counts of the copies that are still calls from the noted
/// counts.
static void discountSurvivors(const Function &F, Notes &Kept) {
  forEachCall(F, [&](auto &Call, auto &Site, auto &Callee) {
    if (PlaceCount *Sum = findHotCall(Site, Callee, Kept))
      Sum->Count -= callCount(Call).value_or(Sum->Count);
  });
}

static void explainLLVM(const Function &F, const ProfileSummaryInfo &PSI,
                        Notes &Kept) {
  forEachInlinedCall(F, [&](auto &Site, auto &Callee, auto &First) {
    PlaceCount *Sum = findHotCall(Site, Callee, Kept);
    if (Sum && Sum->Count > 0 && PSI.isHotCount(Sum->Count))
      explain(Site, Callee, First, std::exchange(*Sum, {}), ByLLVM);
  });
}

PreservedAnalyses ExplainInliningPass::run(Module &M, ModuleAnalysisManager &) {
  if (!wantsRemarks(M.getContext(), pass::Inline))
    return PreservedAnalyses::all();

  ProfileSummaryInfo PSI(M);
  if (Now == BeforeLoader)
    for (const Function &F : M)
      noteInlined(F, Kept);
  if (Now == AfterLLVM)
    for (const Function &F : M)
      if (!F.isDeclarationForLinker())
        discountSurvivors(F, Kept);
  for (Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    if (Now == AfterEstimate)
      explainReplay(F, PSI, Kept);
    else if (Now == BeforeLLVM)
      noteHotCalls(F, PSI, Kept);
    else if (Now == AfterLLVM)
      explainLLVM(F, PSI, Kept);
  }
  return PreservedAnalyses::all();
}
