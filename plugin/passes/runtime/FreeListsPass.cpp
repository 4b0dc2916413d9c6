//===- FreeListsPass.cpp - Brings in new and delete -----------------------===//

#include "plugin/passes/runtime/FreeListsPass.h"
#include "plugin/passes/runtime/RuntimeCalls.h"
#include "plugin/passes/runtime/RuntimeCode.h"
#include "plugin/profile/SampleProfile.h"
#include "runtime/Bitcode.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;
using namespace linktune::schema;

#define DEBUG_TYPE "linktune-free-lists"

ALWAYS_ENABLED_STATISTIC(NumPrograms, "Number of programs given free lists");

/// How often the recorded program deleted a block. Some of its allocations are
/// made inside the library, but the destructors that delete them are inline.
static uint64_t countDeletes(const SampleProfile &Profile) {
  // A profile may have hashed names.
  DenseSet<uint64_t> Deletes;
  for (StringRef Name : {"_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"})
    Deletes.insert(FunctionId(Name).getHashCode());
  uint64_t Sum = 0;
  for (const SampleProfile::Instance &I : Profile.instances())
    for (const auto &[Loc, Record] : I.Samples->getBodySamples())
      for (const auto &[Callee, Count] : Record.getCallTargets())
        Sum += Deletes.contains(Callee.getHashCode()) ? Count : 0;
  return Sum;
}

/// Whether all that \p Runtime calls and replaces is in the system's shared
/// libraries. That rules out a program's own operators, another allocator, a
/// sanitizer's runtime, and every C library but glibc 2.34 or later.
static bool fitsLink(const Module &Runtime, const Linkage &Link) {
  return all_of(Runtime, [&](const Function &F) {
    return F.hasLocalLinkage() || F.isIntrinsic() ||
           Link.isLoadedFirst(F.getName());
  });
}

/// Hardening and frame pointers are to be as in the rest of the program.
static void generateLike(Function &F, const Function &Model) {
  for (StringRef Name : {"target-cpu", "target-features", "tune-cpu",
                         "frame-pointer", "zero-call-used-regs"})
    if (Model.hasFnAttribute(Name))
      F.addFnAttr(Model.getFnAttribute(Name));
  for (auto Kind : {Attribute::FnRetThunkExtern, Attribute::NoRedZone,
                    Attribute::SpeculativeLoadHardening})
    if (Model.hasFnAttribute(Kind))
      F.addFnAttr(Model.getFnAttribute(Kind));
}

PreservedAnalyses FreeListsPass::run(Module &M, ModuleAnalysisManager &AM) {
  Function *Main = M.getFunction("main");
  if (!Link.TakesAllocator || !Main || Main->isDeclarationForLinker() ||
      !Main->hasExternalLinkage() || isSanitized(*Main))
    return PreservedAnalyses::all();
  uint64_t Deletes = countDeletes(Profile);
  if (!Deletes || !AM.getResult<ProfileSummaryAnalysis>(M).isHotCount(Deletes))
    return PreservedAnalyses::all();
  std::unique_ptr<Module> Runtime = readRuntime(freeListsBitcode(), M);
  if (!Runtime || !fitsLink(*Runtime, Link))
    return PreservedAnalyses::all();

  for (Function &F : *Runtime) {
    if (F.isDeclaration())
      continue;
    generateLike(F, *Main);
    if (F.hasLocalLinkage())
      continue;
    F.setSectionPrefix("hot");
    F.setVisibility(GlobalValue::HiddenVisibility);
  }
  Linker::linkModules(M, std::move(Runtime));
  ++NumPrograms;
  if (wantsRemarks(M.getContext(), pass::Library))
    emitRemark(OptimizationRemark(pass::Library, name::FreeLists, Main)
                   << "put free lists in front of operators new and delete",
               {double(Deletes), /*Estimated=*/false});
  return PreservedAnalyses::none();
}
