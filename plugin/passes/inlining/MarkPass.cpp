//===- MarkPass.cpp - Notes what inlining must not change -----------------===//

#include "plugin/passes/inlining/MarkPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "plugin/analysis/inlining/Recursion.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace linktune;

/// ThinLTO's default limit on the size of an import.
static constexpr unsigned MaxPlainImport = 100;

static bool isODR(const Function &F) {
  return F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage();
}

PreservedAnalyses MarkODRPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (!F.isDSOLocal() && (isODR(F) || F.hasAvailableExternallyLinkage()))
      F.addFnAttr(SameEverywhereMark);
  return PreservedAnalyses::all();
}

static bool isPreemptible(const Function &F) {
  return !F.isDSOLocal() && F.hasDefaultVisibility() && !F.isInterposable() &&
         !isODR(F) && !F.hasFnAttribute(SameEverywhereMark) &&
         !F.hasFnAttribute(Attribute::AlwaysInline);
}

static bool knowsItsPlace(const Instruction &I) {
  // A label of digits alone, or one with ${:uid} in it, may be repeated.
  static const Regex Label("(^|[;\n])[ \t]*[A-Za-z_.][A-Za-z0-9_.]*:");
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Label.match(Assembly->getAsmString());
  return is_contained({Intrinsic::returnaddress, Intrinsic::frameaddress,
                       Intrinsic::addressofreturnaddress},
                      Call->getIntrinsicID());
}

/// Removes what LLVM has inferred from the body of \p F, such as that it writes
/// no memory, and keeps how it is called.
static void forgetBody(Function &F) {
  AttributeMask OfFunction, OfValue;
  for (auto Kind : {Attribute::Memory, Attribute::NoFree, Attribute::NoRecurse,
                    Attribute::NoReturn, Attribute::NoSync, Attribute::NoUnwind,
                    Attribute::WillReturn})
    OfFunction.addAttribute(Kind);
  F.removeFnAttrs(OfFunction);

  static constexpr Attribute::AttrKind ABI[] = {
      Attribute::Alignment,    Attribute::ByRef,      Attribute::ByVal,
      Attribute::InAlloca,     Attribute::InReg,      Attribute::Nest,
      Attribute::Preallocated, Attribute::SExt,       Attribute::StackAlignment,
      Attribute::StructRet,    Attribute::SwiftAsync, Attribute::SwiftError,
      Attribute::SwiftSelf,    Attribute::ZExt};
  for (int Kind = Attribute::None + 1; Kind < Attribute::EndAttrKinds; ++Kind)
    if (!is_contained(ABI, Kind))
      OfValue.addAttribute(Attribute::AttrKind(Kind));
  F.removeRetAttrs(OfValue);
  for (Argument &Arg : F.args())
    Arg.removeAttrs(OfValue);
}

PreservedAnalyses MarkPass::run(Module &M, ModuleAnalysisManager &AM) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.hasLocalLinkage() && F.hasNUsesOrMore(2))
      F.addFnAttr(SharedMark);
    if (F.hasAvailableExternallyLinkage() &&
        F.getInstructionCount() > MaxPlainImport)
      F.addFnAttr(HotImportMark);
    if (!F.hasFnAttribute(Attribute::AlwaysInline) &&
        any_of(instructions(F), knowsItsPlace))
      F.addFnAttr(KnowsItsPlaceMark);
    if (!Link.MayPreempt || !isPreemptible(F))
      continue;
    F.addFnAttr(PreemptibleMark);
    // With no profile, callers here would have had only its declaration.
    if (F.hasFnAttribute(HotImportMark))
      forgetBody(F);
  }

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (auto [F, Ways] : findRecursion(M, Seen, FAM))
    markRecursion(*F, Ways);
  return PreservedAnalyses::none();
}

PreservedAnalyses MarkSeenPass::run(Module &M, ModuleAnalysisManager &AM) {
  const ProfileSummaryInfo &PSI = AM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isDeclaration() || !(entryCount(F) > 0))
      continue;
    BlockFrequencyInfo *BFI = PSI.hasSampleProfile()
                                  ? nullptr
                                  : &FAM.getResult<BlockFrequencyAnalysis>(F);
    for (Instruction &I : make_filter_range(instructions(F), isCountedCall))
      if (auto &Call = cast<CallBase>(I); PSI.getProfileCount(Call, BFI) > 0U)
        setMark(Call, SeenMark);
  }
  return PreservedAnalyses::all();
}
