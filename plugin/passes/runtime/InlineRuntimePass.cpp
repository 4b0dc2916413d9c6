//===- InlineRuntimePass.cpp - Inlines the C++ library --------------------===//

#include "plugin/passes/runtime/InlineRuntimePass.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/passes/runtime/RuntimeCalls.h"
#include "plugin/passes/runtime/RuntimeCode.h"
#include "runtime/Bitcode.h"
#include "runtime/Suffixes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-inline-runtime"

ALWAYS_ENABLED_STATISTIC(
    NumInlined, "Number of calls of the C++ library given a fast path");

static constexpr unsigned HotPercent = 99;

namespace {
struct HotCall {
  CallBase *Call;
  PlaceCount Place;
};
} // namespace

/// Whether \p F may belong to the C++ library. __dynamic_cast counts only if it
/// is libstdc++'s, which is recognised by a helper that only libstdc++ has.
/// libc++abi can be built for relative vtables, which have another layout.
static bool isOfCxxLibrary(const Function &F, const Linkage &Link) {
  return F.getName().starts_with("_Z") ||
         (F.getName() == "__dynamic_cast" &&
          Link.isStandard("_ZNK10__cxxabiv117__class_type_info12__do_dyncastEl"
                          "NS0_10__sub_kindEPKS0_PKvS3_S5_RNS0_16__dyncast_"
                          "resultE"));
}

/// The hot calls of functions that only the system's C++ library defines.
static SmallVector<HotCall> findHotCalls(Module &M, const Linkage &Link,
                                         FunctionAnalysisManager &FAM) {
  SmallVector<HotCall> Calls;
  for (Function &F : M) {
    std::optional<Hotness> Heat = Hotness::get(F, FAM);
    // With pointer authentication, an object's pointer to its vtable is signed.
    if (!Heat || isSanitized(F) || F.hasFnAttribute("ptrauth-calls"))
      continue;
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && Callee->isDeclaration() && !Call->isMustTailCall() &&
          !Call->isNoInline() && isOfCxxLibrary(*Callee, Link) &&
          Link.isStandard(Callee->getName()) &&
          Heat->isInTop(HotPercent, *I.getParent()))
        Calls.push_back({Call, Heat->of(*I.getParent())});
    }
  }
  return Calls;
}

static std::string fastPathOf(const CallBase &Call) {
  return (Call.getCalledFunction()->getName() + LINKTUNE_FAST_SUFFIX).str();
}

/// Whether the fast path \p Body calls only functions that the program does not
/// replace. Otherwise its call could reach a different definition from the one
/// that the library's own call would. A shared library cannot know whether its
/// program replaces operator new.
static bool callsOnlyStandard(const Function &Body, const Linkage &Link) {
  return all_of(instructions(Body), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->getIntrinsicID())
      return true;
    StringRef Callee = Call->getCalledFunction()->getName();
    return Link.isStandard(Callee) && (Link.IsExecutable || Callee != "_Znwm");
  });
}

static void inlineBody(CallBase &Call, Function &Body) {
  // The body has no lines of its own, and its blocks do not all run as often as
  // the call. So the next recording must not use their counts for this place.
  leavePlace(Call);
  Call.setCalledFunction(&Body);
  InlineFunctionInfo Info;
  Info.UpdateProfile = false;
  InlineFunction(Call, Info);
  // The counts of the remaining calls are only a guess, so keep them marked as
  // hot.
  for (CallBase *Left : Info.InlinedCallSites) {
    Left->addFnAttr(Attribute::Hot);
    setEstimated(*Left, true);
  }
}

static void explain(const CallBase &Call, PlaceCount Place) {
  using namespace schema;
  if (wantsRemarks(Call.getContext(), pass::Library))
    emitRemark(
        OptimizationRemark(pass::Library, name::InlinedRuntime, &Call)
            << "inlined the common case of hot call of '"
            << RemarkKey(key::Callee, Call.getCalledFunction()->getName())
            << "'",
        Place);
}

PreservedAnalyses InlineRuntimePass::run(Module &M, ModuleAnalysisManager &AM) {
  AM.getResult<ProfileSummaryAnalysis>(M);
  SmallVector<HotCall> Calls = findHotCalls(
      M, Link,
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  StringRef Bitcode = fastPathsBitcode(Triple(M.getTargetTriple()).getArch());
  std::unique_ptr<Module> Runtime =
      Calls.empty() || Bitcode.empty() ? nullptr : readRuntime(Bitcode, M);
  if (!Runtime)
    return PreservedAnalyses::all();
  erase_if(Calls, [&](const HotCall &Hot) {
    const Function *Body = Runtime->getFunction(fastPathOf(*Hot.Call));
    return !Body || Body->getFunctionType() != Hot.Call->getFunctionType() ||
           !callsOnlyStandard(*Body, Link);
  });
  if (Calls.empty())
    return PreservedAnalyses::all();

  // LinkOnlyNeeded links in only the functions that the module declares.
  for (const HotCall &Hot : Calls)
    M.getOrInsertFunction(fastPathOf(*Hot.Call), Hot.Call->getFunctionType());
  Linker::linkModules(M, std::move(Runtime), Linker::LinkOnlyNeeded);

  SetVector<Function *> Callers, Bodies;
  for (auto [Call, Place] : Calls) {
    explain(*Call, Place);
    Function *Body = M.getFunction(fastPathOf(*Call));
    Bodies.insert(Body);
    Callers.insert(Call->getCaller());
    inlineBody(*Call, *Body);
  }
  NumInlined += Calls.size();
  for (Function *Body : Bodies)
    Body->eraseFromParent();
  for (Function *F : Callers)
    spreadCounts(*F);
  return PreservedAnalyses::none();
}
