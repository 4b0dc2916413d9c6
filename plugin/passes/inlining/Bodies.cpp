//===- Bodies.cpp - Tests that prove which body would run -----------------===//

#include "plugin/passes/inlining/Bodies.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Processor.h"
#include "plugin/passes/inlining/WriteMarks.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-bodies"

ALWAYS_ENABLED_STATISTIC(NumAliases, "Number of aliases defined for bodies");
ALWAYS_ENABLED_STATISTIC(NumPinned, "Number of functions kept from folding");

/// On a comparison that was in the source, rather than added by promotion.
static constexpr char SourceKind[] = "linktune.source";
/// On a function: the declaration that stands for its alias until that is
/// named.
static constexpr char BodyKind[] = "linktune.body";
/// On a function that the linker must not fold.
static constexpr char PinnedMark[] = "linktune-pinned";
static constexpr char BodySuffix[] = ".body";

static std::string bodyNameOf(const Function &F) {
  std::string Name = (F.getName() + BodySuffix).str();
  // What follows an @ would be taken for a version.
  std::replace(Name.begin(), Name.end(), '@', '.');
  return Name;
}

static Function *declareBody(Function &F) {
  Function *Body =
      Function::Create(F.getFunctionType(), GlobalValue::ExternalWeakLinkage,
                       F.getAddressSpace(), "linktune.body", F.getParent());
  Body->setCallingConv(F.getCallingConv());
  Body->setVisibility(GlobalValue::HiddenVisibility);
  return Body;
}

static Function *declaredBodyOf(const Function &F) {
  const MDNode *MD = F.getMetadata(BodyKind);
  return MD ? mdconst::extract_or_null<Function>(MD->getOperand(0)) : nullptr;
}

Constant *linktune::bodyOf(Function &F, const Linkage &Link) {
  bool IsOurs = F.isStrongDefinitionForLinker() && F.isDSOLocal();
  if (!F.hasFnAttribute(PreemptibleMark) && (IsOurs || !Link.MayFold)) {
    F.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    if (Link.MayFold)
      F.addFnAttr(PinnedMark);
    return &F;
  }
  if (!declaredBodyOf(F))
    F.setMetadata(BodyKind, MDNode::get(F.getContext(),
                                        ValueAsMetadata::get(declareBody(F))));
  return declaredBodyOf(F);
}

bool linktune::hasFinalBody(const Function &F, const Linkage &Link) {
  return !F.isDeclaration() && !F.isInterposable() &&
         !F.hasFnAttribute(InlineOnlyMark) &&
         !Link.Redirected.contains(F.getName());
}

void linktune::forgetTestsOf(Function &Copy) {
  Copy.setMetadata(BodyKind, nullptr);
  Copy.removeFnAttr(PinnedMark);
}

void linktune::securePromotion(CallBase &Direct, const Linkage &Link) {
  Function &Target = *Direct.getCalledFunction();
  Instruction *Branch =
      Direct.getParent()->getSinglePredecessor()->getTerminator();
  // A call through a constant expression may have had its test folded.
  if (auto *Test = dyn_cast<ICmpInst>(cast<BranchInst>(Branch)->getCondition()))
    Test->setOperand(1, bodyOf(Target, Link));
  setMark(Direct, ExposedMark);
  if (Target.hasFnAttribute(PreemptibleMark))
    setMark(Direct, GuardedMark);
}

static SmallVector<ICmpInst *> findPointerTests(Module &M) {
  SmallVector<ICmpInst *> Tests;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<ICmpInst>(I) && I.getOperand(1)->getType()->isPointerTy())
        Tests.push_back(cast<ICmpInst>(&I));
  return Tests;
}

PreservedAnalyses NoteTestsPass::run(Module &M, ModuleAnalysisManager &) {
  // Inlining may put a function in place of any pointer that is compared.
  for (ICmpInst *Test : findPointerTests(M))
    Test->setMetadata(SourceKind, MDNode::get(M.getContext(), {}));
  return PreservedAnalyses::all();
}

/// The call of \p Target that \p Test was made for, unless it has been inlined.
static CallBase *findPromotedCall(ICmpInst &Test, const Function &Target) {
  auto *Branch = dyn_cast_or_null<BranchInst>(Test.getUniqueUndroppableUser());
  if (!Branch || !Branch->getSuccessor(0)->getSinglePredecessor())
    return nullptr;
  for (Instruction &I : *Branch->getSuccessor(0))
    if (auto *Call = dyn_cast<CallBase>(&I))
      return Call->getCalledFunction() == &Target ? Call : nullptr;
  return nullptr;
}

PreservedAnalyses SecureTestsPass::run(Module &M, ModuleAnalysisManager &) {
  for (ICmpInst *Test : findPointerTests(M)) {
    auto *Target = dyn_cast<Function>(Test->getOperand(1));
    if (!Target || Test->hasMetadata(SourceKind)) {
      Test->setMetadata(SourceKind, nullptr);
    } else if (!Link || !hasFinalBody(*Target, *Link)) {
      Test->replaceAllUsesWith(ConstantInt::getFalse(M.getContext()));
      Test->eraseFromParent();
    } else if (CallBase *Direct = findPromotedCall(*Test, *Target)) {
      securePromotion(*Direct, *Link);
    } else {
      Test->setOperand(1, bodyOf(*Target, *Link));
    }
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses DefineBodiesPass::run(Module &M, ModuleAnalysisManager &AM) {
  const ProfileSummaryInfo &PSI = AM.getResult<ProfileSummaryAnalysis>(M);
  SmallVector<Function *> Defined;
  for (Function &F : M)
    if (!F.isDeclaration())
      Defined.push_back(&F);
  for (Function *F : Defined) {
    Function *Declared = declaredBodyOf(*F);
    if (Declared) {
      F->setMetadata(BodyKind, nullptr);
      Declared->setName(bodyNameOf(*F));
    }
    if (F->isDeclarationForLinker() || !hasFinalBody(*F, Link))
      continue;
    // A back end cannot know which functions other modules test for, so it
    // defines an alias for each one that is not cold and might need it.
    double Count = entryCount(*F).value_or(0);
    bool MayBeTested = !F->hasLocalLinkage() && Count > 0 &&
                       !PSI.isColdCount(Count) &&
                       (Link.MayFold || F->hasFnAttribute(PreemptibleMark));
    if (!Declared && !MayBeTested)
      continue;

    ++NumAliases;
    auto *Body =
        GlobalAlias::create(GlobalValue::WeakAnyLinkage, bodyNameOf(*F), F);
    Body->setVisibility(GlobalValue::HiddenVisibility);
    if (Declared) {
      Body->takeName(Declared);
      Declared->replaceAllUsesWith(Body);
      Declared->eraseFromParent();
    }
    F->addFnAttr(PinnedMark);
  }
  return PreservedAnalyses::none();
}

/// Keeps \p F from being folded, by giving it a unique relocation that adds no
/// code. Linkers fold only sections whose relocations are equal.
static void pin(Function &F) {
  ++NumPinned;
  uint64_t Unique =
      xxh3_64bits((F.getParent()->getModuleIdentifier() + F.getName()).str());
  IRBuilder<> Builder(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Builder.CreateCall(InlineAsm::get(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      ".reloc ., BFD_RELOC_NONE, " + std::to_string(Unique >> 1), "",
      /*hasSideEffects=*/true));
}

/// AArch64 never jumps to a weak declaration, in case it is undefined. A tail
/// call of \p Body would then take stack, so it goes through a register.
static void keepTailCalls(Function &Body) {
  Type *Pointer = Body.getType();
  InlineAsm *Hide = InlineAsm::get(
      FunctionType::get(Pointer, Pointer, /*isVarArg=*/false), "", "=r,0",
      /*hasSideEffects=*/false);
  for (Use &U : make_early_inc_range(Body.uses()))
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U) && Call->isTailCall())
      U.set(IRBuilder<>(Call).CreateCall(Hide, &Body));
}

PreservedAnalyses PinBodiesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.hasFnAttribute(PinnedMark) && !F.isDeclarationForLinker())
      pin(F);
    if (GlobalValue *Body = M.getNamedValue(bodyNameOf(F)))
      F.replaceUsesWithIf(Body, [](Use &U) {
        auto *Call = dyn_cast<CallBase>(U.getUser());
        return Call && Call->isCallee(&U) && hasMark(*Call, GuardedMark);
      });
  }
  for (Function &F : M)
    if (F.hasExternalWeakLinkage() && F.getName().ends_with(BodySuffix) &&
        isForAArch64(F))
      keepTailCalls(F);
  return PreservedAnalyses::none();
}
