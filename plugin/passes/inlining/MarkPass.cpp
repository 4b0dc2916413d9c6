//===- MarkPass.cpp - Notes what inlining must not change -----------------===//

#include "plugin/passes/inlining/MarkPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/inlining/Recursion.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-mark"

ALWAYS_ENABLED_STATISTIC(NumPreemptible, "Number of preemptible functions");
ALWAYS_ENABLED_STATISTIC(NumHotImports,
                         "Number of functions imported for being hot");

static bool isODR(const Function &F) {
  return F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage();
}

PreservedAnalyses MarkODRPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (!F.isDSOLocal() && (isODR(F) || F.hasAvailableExternallyLinkage()))
      F.addFnAttr(SameEverywhereMark);
    if (F.hasAvailableExternallyLinkage() && !F.getName().starts_with("_Z"))
      F.addFnAttr(InlineOnlyMark);
  }
  return PreservedAnalyses::all();
}

namespace {

/// The symbols that no version script hides.
class Exports {
public:
  explicit Exports(const Linkage &Link);

  bool contains(StringRef Name) const {
    // A symbol that names its own version is exported under another name.
    return HasAll || Name.contains('@') || Names.contains(Name) ||
           any_of(Patterns,
                  [&](const GlobPattern &P) { return P.match(Name); });
  }

private:
  bool HasAll;
  StringSet<> Names;
  std::vector<GlobPattern> Patterns;
};

} // namespace

Exports::Exports(const Linkage &Link) : HasAll(!Link.Exports) {
  if (HasAll)
    return;
  for (const std::string &Text : *Link.Exports) {
    Names.insert(Text);
    if (Text.find_first_of("*?[") == std::string::npos)
      continue;
    if (auto Pattern = expectedToOptional(GlobPattern::create(Text)))
      Patterns.push_back(std::move(*Pattern));
    else
      HasAll = true;
  }
}

static bool isPreemptible(const Function &F) {
  return !F.isDSOLocal() && F.hasDefaultVisibility() && !F.isInterposable() &&
         !isODR(F) && !F.hasFnAttribute(SameEverywhereMark) &&
         !F.hasFnAttribute(Attribute::AlwaysInline);
}

/// Whether a second copy of \p Assembly would define some name again. A label
/// of digits alone, or one with ${:uid} in it, may be repeated.
static bool definesName(StringRef Assembly) {
  static const Regex Definition(
      "(^|[;\n])[ \t]*([0-9]+[ \t]*:[ \t]*)*"
      "([A-Za-z_.$\"][A-Za-z0-9_.$\"]*[ \t]*:|"
      "\\.(macro|equiv|globl|global|comm|lcomm|symver)[ \t])");
  return Definition.match(Assembly);
}

/// Why an inlined copy of \p F might behave differently, or an empty string.
static StringRef whyPlainOnly(const Function &F, const Linkage &Link) {
  if (Link.Redirected.contains(F.getName()))
    return "the linker redirects its symbol";
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
        Assembly && definesName(Assembly->getAsmString()))
      return "its assembly defines a name";
    if (is_contained({Intrinsic::returnaddress, Intrinsic::frameaddress,
                      Intrinsic::addressofreturnaddress},
                     Call->getIntrinsicID()))
      return "it looks at its own frame";
  }
  return "";
}

static const DICompileUnit *unitOf(const Function &F) {
  return F.getSubprogram() ? F.getSubprogram()->getUnit() : nullptr;
}

/// The bodies that \p M would also have in a link with no profile. This repeats
/// ThinLTO's choice of imports, among the bodies that are here.
static DenseMap<const Function *, unsigned>
findPlainBodies(const Module &M, PlainImportRule Rule) {
  // An inline function that another module emits has an import's linkage.
  SmallPtrSet<const DICompileUnit *, 2> OwnUnits;
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() && unitOf(F))
      OwnUnits.insert(unitOf(F));
  // For each function, the highest size limit that its callees have been given.
  DenseMap<const Function *, unsigned> Reached;
  SmallVector<std::pair<const Function *, unsigned>> Work;
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() || OwnUnits.contains(unitOf(F)))
      Work.emplace_back(&F, Reached[&F] = Rule.Limit);
  while (!Work.empty()) {
    auto [F, Limit] = Work.pop_back_val();
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || !Callee->hasAvailableExternallyLinkage() ||
          Callee->hasFnAttribute(Attribute::NoInline) ||
          (Reached.contains(Callee) && Reached[Callee] >= Rule.after(Limit)) ||
          Callee->getInstructionCount() > Limit)
        continue;
      Work.emplace_back(Callee, Reached[Callee] = Rule.after(Limit));
    }
  }
  return Reached;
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

static void markForeignCalls(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && mayBePreempted(*Call))
      setMark(*Call, ForeignMark);
}

static void markUnwindingCalls(Function &F) {
  df_iterator_default_set<BasicBlock *> Seen;
  for (BasicBlock &BB : F)
    if (BB.isEHPad())
      Seen.insert(&BB);
  for ([[maybe_unused]] BasicBlock *BB : depth_first_ext(&F, Seen))
    ;
  for (BasicBlock &BB : F)
    if (BB.isEHPad() || !Seen.contains(&BB))
      for (Instruction &I : make_filter_range(BB, isCountedCall))
        setMark(cast<CallBase>(I), UnwindingMark);
}

PreservedAnalyses MarkPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto PlainBodies = findPlainBodies(M, Imports);
  Exports Exported(Link);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.hasPersonalityFn())
      markUnwindingCalls(F);
    if (F.hasLocalLinkage() && F.hasNUsesOrMore(2))
      F.addFnAttr(SharedMark);
    if (F.hasAvailableExternallyLinkage() && !PlainBodies.contains(&F))
      F.addFnAttr(HotImportMark);
    if (StringRef Why = whyPlainOnly(F, Link);
        !Why.empty() && !F.hasFnAttribute(Attribute::AlwaysInline))
      F.addFnAttr(PlainOnlyMark, Why);
    if (!Link.MayPreempt || !isPreemptible(F) ||
        !Exported.contains(plainName(F.getName()).ltrim('\1')))
      continue;
    ++NumPreemptible;
    F.addFnAttr(PreemptibleMark);
    // With no profile, callers here would have had only its declaration.
    if (F.hasFnAttribute(HotImportMark))
      forgetBody(F);
  }
  for (Function &F : M)
    if (F.hasFnAttribute(HotImportMark)) {
      ++NumHotImports;
      markForeignCalls(F);
    }

  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (auto [F, Ways] : findRecursion(M, Seen, FAM)) {
    markRecursion(*F, Ways);
    if (Ways)
      noteStack(*F);
  }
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
