//===- BindCallsPass.cpp - Calls the runtime directly ---------------------===//

#include "plugin/passes/runtime/BindCallsPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Hotness.h"
#include "plugin/passes/runtime/RuntimeCalls.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-bind-calls"

ALWAYS_ENABLED_STATISTIC(NumBound, "Number of hot calls bound through the GOT");

/// Every call of a bound function is a byte longer, the cold ones too.
static constexpr unsigned HotPercent = 99;

/// The name of the function that \p Call leads to, if it is not in the module.
static StringRef calleeOf(const CallBase &Call) {
  if (const auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    if (isa<Constant>(Memory->getLength()) || Memory->isVolatile() ||
        Memory->getDestAddressSpace() ||
        (isa<MemTransferInst>(Call) &&
         cast<MemTransferInst>(Call).getSourceAddressSpace()))
      return "";
    return libraryNameOf(Call.getIntrinsicID());
  }
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && !Callee->isDSOLocal()
             ? Callee->getName()
             : "";
}

/// Replaces the intrinsic \p Memory with an ordinary call of \p Name. The code
/// generator would make that call itself, but could bind it only by binding all
/// the library calls that it generates, such as fmod.
static CallBase &spellOut(MemIntrinsic &Memory, StringRef Name) {
  IRBuilder<> Builder(&Memory);
  Value *Source = Memory.getArgOperand(1);
  Value *Arguments[] = {
      Memory.getRawDest(),
      isa<MemSetInst>(Memory) ? Builder.CreateZExt(Source, Builder.getInt32Ty())
                              : Source,
      Builder.CreateZExtOrTrunc(Memory.getLength(),
                                Builder.getIntPtrTy(Memory.getDataLayout()))};
  CallInst *Call =
      Builder.CreateCall(Memory.getModule()->getOrInsertFunction(
                             Name, Builder.getPtrTy(), Arguments[0]->getType(),
                             Arguments[1]->getType(), Arguments[2]->getType()),
                         Arguments);
  Call->setTailCallKind(Memory.getTailCallKind());
  Call->setDoesNotThrow();
  Memory.eraseFromParent();
  return *Call;
}

static void explain(const CallBase &Call, PlaceCount Place) {
  using namespace schema;
  emitRemark(OptimizationRemark(pass::Library, name::BoundCall, &Call)
                 << "bound hot call of '"
                 << RemarkKey(key::Callee, Call.getCalledOperand()->getName())
                 << "' through the GOT",
             Place);
}

PreservedAnalyses BindCallsPass::run(Module &M, ModuleAnalysisManager &AM) {
  AM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<std::pair<CallBase *, PlaceCount>> Calls;
  for (Function &F : M) {
    std::optional<Hotness> Heat = Hotness::get(F, FAM);
    // Freestanding code may run before there is a GOT.
    if (!Heat || !FAM.getResult<TargetLibraryAnalysis>(F).has(LibFunc_memcpy))
      continue;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Link.isInSharedRuntime(calleeOf(*Call)) &&
          (Call->hasFnAttr(Attribute::Hot) ||
           Heat->isInTop(HotPercent, *I.getParent())))
        Calls.emplace_back(Call, Heat->of(*I.getParent()));
  }

  for (auto [Call, Place] : Calls) {
    if (auto *Memory = dyn_cast<MemIntrinsic>(Call)) {
      StringRef Name = calleeOf(*Call);
      // A static function may have that name.
      if (GlobalValue *Taken = M.getNamedValue(Name);
          Taken && !Taken->isDeclaration())
        continue;
      Call = &spellOut(*Memory, Name);
    }
    Place.Count = callCount(*Call).value_or(Place.Count);
    if (wantsRemarks(M.getContext(), schema::pass::Library))
      explain(*Call, Place);
    ++NumBound;
    if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand()))
      Callee->addFnAttr(Attribute::NonLazyBind);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
