//===- MallocCalls.cpp - Sends calls of malloc to the lists ---------------===//

#include "plugin/passes/runtime/MallocCalls.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "plugin/passes/runtime/RuntimeCalls.h"
#include "plugin/passes/runtime/RuntimeCode.h"
#include "plugin/profile/Frees.h"
#include "runtime/Suffixes.h"
#include "llvm/Analysis/IndirectCallVisitor.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/BranchProbability.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace linktune;

/// With split stacks, the linker enlarges the stack only for functions that
/// call the library directly.
bool linktune::mayCallLists(const Function &F) {
  return !isSanitized(F) && !F.hasFnAttribute("split-stack");
}

static void promote(CallBase &Call, const Linkage &Link,
                    const TargetLibraryInfo &TLI) {
  uint64_t Total = 0;
  auto Seen = getValueProfDataFromInst(Call, IPVK_IndirectCallTarget, 1, Total);
  if (Seen.empty() || Seen[0].Count <= Total / 2 || Call.hasOperandBundles() ||
      Call.isMustTailCall() || Call.isNoBuiltin() ||
      Call.getCallingConv() != CallingConv::C)
    return;
  Module &M = *Call.getModule();
  StringRef Name = cAllocatorNameOf(Seen[0].Value);
  LibFunc Known;
  if (!Link.isInSharedRuntime(Name) || !TLI.getLibFunc(Name, Known) ||
      !isLibFuncEmittable(&M, &TLI, Known) ||
      !TLI.isValidProtoForLibFunc(*Call.getFunctionType(), Known, M))
    return;
  auto *Library = cast<Function>(
      M.getOrInsertFunction(Name, Call.getFunctionType()).getCallee());
  if (!Library->isDeclaration() || !isLegalToPromote(Call, Library))
    return;
  auto Chance = BranchProbability::getBranchProbability(
      std::min(Seen[0].Count, Total), std::max<uint64_t>(Total, 1));
  Call.setMetadata(LLVMContext::MD_prof, nullptr);
  promoteCallWithIfThenElse(
      Call, Library,
      MDBuilder(Call.getContext())
          .createBranchWeights(Chance.scale(1000),
                               Chance.getCompl().scale(1000)));
}

SmallVector<CallBase *> linktune::exposeMallocCalls(Module &M,
                                                    const Linkage &Link,
                                                    ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<CallBase *> Calls;
  for (Function &F : M) {
    if (F.isDeclaration() || !mayCallLists(F))
      continue;
    const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
    // A test may take a register, which a small recursive frame cannot spare.
    if (!F.hasOptNone() && !F.hasOptSize() && !hasSmallRecursiveFrame(F))
      for (CallBase *Call : findIndirectCalls(F))
        promote(*Call, Link, TLI);

    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      LibFunc Known;
      if (!Call || !TLI.getLibFunc(*Call, Known) || !TLI.has(Known))
        continue;
      const Function &Callee = *Call->getCalledFunction();
      if (is_contained(CAllocatorNames, Callee.getName()) &&
          Callee.isDeclaration() && Link.isInSharedRuntime(Callee.getName()))
        Calls.push_back(Call);
    }
  }
  return Calls;
}

static Function *listedVersionOf(Function &Library, const Function &Caller) {
  Module &M = *Library.getParent();
  std::string Name = (Library.getName() + LINKTUNE_LISTS_SUFFIX).str();
  if (Function *Known = M.getFunction(Name))
    return Known;
  Function *Jump = Function::Create(Library.getFunctionType(),
                                    GlobalValue::WeakAnyLinkage, Name, M);
  Jump->setVisibility(GlobalValue::HiddenVisibility);
  Jump->addFnAttr(Attribute::OptimizeForSize);
  Jump->setDoesNotThrow();
  Library.addFnAttr(Attribute::NonLazyBind);
  generateLike(*Jump, Caller);
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Jump));
  SmallVector<Value *> Arguments(make_pointer_range(Jump->args()));
  CallInst *Call = Builder.CreateCall(&Library, Arguments);
  Call->setTailCall();
  Builder.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  return Jump;
}

void linktune::sendToLists(CallBase &Call) {
  Call.setCalledOperand(
      listedVersionOf(*Call.getCalledFunction(), *Call.getCaller()));
}
