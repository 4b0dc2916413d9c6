//===- FreeListsPass.cpp - Brings in the free lists -----------------------===//

#include "plugin/passes/runtime/FreeListsPass.h"
#include "plugin/analysis/Remarks.h"
#include "plugin/passes/runtime/MallocCalls.h"
#include "plugin/passes/runtime/RuntimeCode.h"
#include "runtime/Bitcode.h"
#include "runtime/Suffixes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

#define DEBUG_TYPE "linktune-free-lists"

ALWAYS_ENABLED_STATISTIC(NumPrograms, "Number of programs given free lists");

/// Whether all that \p Runtime calls and replaces is in the system's shared
/// libraries. That rules out a program's own operators, another allocator, a
/// sanitizer's runtime, and every C library but glibc 2.34 or later.
static bool fitsLink(const Module &Runtime, const Linkage &Link) {
  return all_of(Runtime, [&](const Function &F) {
    return F.hasLocalLinkage() || F.isIntrinsic() ||
           Link.isInSharedRuntime(
               F.getName().split(LINKTUNE_LISTS_SUFFIX).first);
  });
}

static std::unique_ptr<Module> readIfFits(StringRef Bitcode, Module &M,
                                          const Linkage &Link) {
  std::unique_ptr<Module> Runtime = readRuntime(Bitcode, M);
  return Runtime && fitsLink(*Runtime, Link) ? std::move(Runtime) : nullptr;
}

static void bringIn(std::unique_ptr<Module> Runtime, Function &Main) {
  std::vector<std::string> Called;
  for (Function &F : *Runtime) {
    if (F.isDeclaration()) {
      Called.push_back(F.getName().str());
      continue;
    }
    generateLike(F, Main);
    if (F.hasLocalLinkage())
      continue;
    F.setSectionPrefix("hot");
    F.setVisibility(GlobalValue::HiddenVisibility);
  }
  Linker::linkModules(*Main.getParent(), std::move(Runtime));
  // Bind these at load time. The lists delay their first call, which may then
  // come on a stack that is too small for the dynamic loader's lazy binding.
  for (StringRef Name : Called)
    if (Function *F = Main.getParent()->getFunction(Name);
        F && !F->isIntrinsic())
      F->addFnAttr(Attribute::NonLazyBind);
  ++NumPrograms;
}

PreservedAnalyses FreeListsPass::run(Module &M, ModuleAnalysisManager &AM) {
  if (!Link.CanHoldFreeLists)
    return PreservedAnalyses::all();
  auto IsHot = [&](uint64_t Count) {
    return Count && AM.getResult<ProfileSummaryAnalysis>(M).isHotCount(Count);
  };
  bool DeletesOften = Link.CallsDelete && IsHot(Profile.Deletes);
  // The lists must see cold calls too, to know when the heap grows or shrinks.
  // Collect the calls before linking in the lists' own code, whose calls must
  // still go to the library.
  SmallVector<CallBase *> Calls;
  if ((DeletesOften || IsHot(Profile.Frees)) && Link.isInSharedRuntime("free"))
    Calls = exposeMallocCalls(M, Link, AM);

  Function *Main = M.getFunction("main");
  std::unique_ptr<Module> Runtime;
  if (Main && !Main->isDeclarationForLinker() && Main->hasExternalLinkage() &&
      mayCallLists(*Main)) {
    if (DeletesOften)
      Runtime = readIfFits(operatorsBitcode(), M, Link);
    if (!Runtime && IsHot(Profile.Frees))
      Runtime = readIfFits(mallocBitcode(), M, Link);
  }
  if (!Runtime && Calls.empty())
    return PreservedAnalyses::all();

  if (Runtime && wantsRemarks(M.getContext(), pass::Library))
    emitRemark(OptimizationRemark(pass::Library, name::FreeLists, Main)
                   << "put free lists in front of "
                   << (Runtime->getFunction("_Znwm")
                           ? "operators new and delete"
                           : "malloc and free"),
               {double(Profile.Frees + Profile.Deletes), /*Estimated=*/false});
  if (Runtime)
    bringIn(std::move(Runtime), *Main);
  for (CallBase *Call : Calls)
    sendToLists(*Call);
  return PreservedAnalyses::none();
}
