//===- BindCallsPass.cpp - Calls the runtime directly ---------------------===//

#include "plugin/passes/tuning/BindCallsPass.h"
#include "plugin/analysis/Hotness.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// Every call of a bound function is a byte longer, the cold ones too.
static constexpr unsigned HotPercent = 99;

static bool isInRuntime(const Function &F, const TargetLibraryInfo &TLI) {
  // Namespace std, its strings and streams, and what LLVM has no entry for.
  static constexpr StringLiteral Prefixes[] = {
      "_ZSt",     "_ZNSt",  "_ZNKSt",         "_ZNSs",
      "_ZNKSs",   "_ZNSi",  "_ZNSo",          "__dynamic_cast",
      "__ctype_", "__cxa_", "pthread_mutex_", "__errno_location"};
  LibFunc Known;
  return TLI.getLibFunc(F, Known) || any_of(Prefixes, [&](StringRef Prefix) {
           return F.getName().starts_with(Prefix);
         });
}

static void bind(CallBase &Call, const TargetLibraryInfo &TLI) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return;
  Module &M = *Callee->getParent();
  if (auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    // The code generator makes this call up, and has one setting for all such.
    if (!isa<Constant>(Memory->getLength()) && !M.getModuleFlag("RtLibUseGOT"))
      M.setRtLibUseGOT();
  } else if (!Callee->isDSOLocal() && isInRuntime(*Callee, TLI)) {
    Callee->addFnAttr(Attribute::NonLazyBind);
  }
}

PreservedAnalyses BindCallsPass::run(Module &M, ModuleAnalysisManager &AM) {
  AM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    std::optional<Hotness> Heat = Hotness::get(F, FAM);
    if (!Heat)
      continue;
    const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
    // Freestanding code and kernels have no runtime, and may have no GOT.
    if (!TLI.has(LibFunc_memcpy) || M.getCodeModel() == CodeModel::Kernel)
      continue;
    for (BasicBlock &BB : F)
      if (Heat->isInTop(HotPercent, BB))
        for (Instruction &I : BB)
          if (auto *Call = dyn_cast<CallBase>(&I))
            bind(*Call, TLI);
  }
  return PreservedAnalyses::all();
}
