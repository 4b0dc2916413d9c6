//===- SamplesPass.cpp - Puts a profile's samples on the IR ---------------===//

#include "plugin/passes/counts/SamplesPass.h"
#include "plugin/analysis/counts/BlockSamples.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/passes/counts/ModuleSummary.h"
#include "plugin/passes/counts/RematchPass.h"
#include "plugin/profile/RustNames.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/SampleProfile.h"

using namespace llvm;
using namespace linktune;
using sampleprof::FunctionSamples;

#define DEBUG_TYPE "linktune-samples"

ALWAYS_ENABLED_STATISTIC(NumFunctions, "Number of functions that took samples");
ALWAYS_ENABLED_STATISTIC(NumTooLarge,
                         "Number of functions too large to recount");

/// Minimum-cost flow is superlinear. A larger function keeps the loader's
/// counts.
static constexpr size_t MaxBlocksToRecount = 8000;

/// Whether \p F is expected to have no line table, as when the compiler
/// generated it. The user is not warned about those.
static bool isCompilerHelper(const Function &F) {
  // A split LTO unit copies virtual functions into its other half, without
  // their line tables. Only the module that emits a function reports on it.
  if (F.hasAvailableExternallyLinkage() || F.hasFnAttribute(Attribute::Naked))
    return true;
  // ".module_" matches the functions that sanitizers add, such as
  // asan.module_ctor.
  StringRef Name = F.getName();
  return Name.starts_with("__") || Name.starts_with("_ZTW") ||
         Name.starts_with("_ZTH") || Name.starts_with("_GLOBAL__") ||
         Name.ends_with(".resolver") || Name.contains(".module_");
}

/// Removes what an earlier profile left in \p F, but not the source's hints.
static void forgetCounts(Function &F) {
  for (Instruction &I : instructions(F))
    if (!hasBranchWeightOrigin(I))
      I.setMetadata(LLVMContext::MD_prof, nullptr);
}

/// The loader leaves a branch alone if it has weights, and samples must be able
/// to overrule __builtin_expect.
static void setWeightsAside(Function &F) {
  F.setMetadata(LLVMContext::MD_prof, nullptr);
  clearWeightScale(F);
  for (BasicBlock &BB : F) {
    Instruction &Terminator = *BB.getTerminator();
    if (branchWeights(Terminator).empty())
      continue;
    setHint(Terminator, Terminator.getMetadata(LLVMContext::MD_prof));
    Terminator.setMetadata(LLVMContext::MD_prof, nullptr);
  }
}

/// Replaces the loader's counts for \p F with ones that fit the samples better.
static void recount(Function &F, LineSamples &Samples) {
  if (F.size() > MaxBlocksToRecount) {
    ++NumTooLarge;
    return;
  }
  ControlFlow CFG(F);
  Flow Counts = inferCounts(CFG, Samples);
  if (Counts.Node[0] > 0)
    writeSamples(CFG, Counts);
}

/// Gives the branches that no sample reached their weights back.
static void restoreWeights(Function &F) {
  for (BasicBlock &BB : F) {
    Instruction &Terminator = *BB.getTerminator();
    if (hint(Terminator) && !Terminator.hasMetadata(LLVMContext::MD_prof))
      Terminator.setMetadata(LLVMContext::MD_prof, hint(Terminator));
  }
}

/// Makes the loader accept every function, and notes any problems that the link
/// should warn of.
static void prepare(Module &M, const SampleProfile &Profile,
                    SharedFindings &Found) {
  unsigned NumSampled = 0;
  bool OtherProfile = false, AllOptNone = true;
  SmallVector<StringRef> WithoutLineTables;
  // rustc gives no lines to the allocator's shims, to main(), to what is left
  // of a merged function, or to parts of its standard library. So in Rust, a
  // function without lines is reported only if the profile has a top-level
  // record for it.
  bool IsRust = any_of(M, [](const Function &F) {
    return !F.isDeclaration() && isRustName(F.getName());
  });
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // Counts from a compile without the plugin may be from any profile.
    StringRef Applied = appliedProfile(F);
    if (Applied != Profile.digest()) {
      OtherProfile |= !Applied.empty();
      if (F.hasMetadata(LLVMContext::MD_prof))
        forgetCounts(F);
    }
    setWeightsAside(F);
    setAppliedProfile(F, Profile.digest());
    // Add this even to a function without line tables, because LLVM inlines
    // only between functions that agree on it.
    F.addFnAttr("use-sample-profile");
    // Without this, the loader would give the samples of f to f.resume and
    // f.omp_outlined.
    if (Profile.isPlain())
      F.addFnAttr("sample-profile-suffix-elision-policy", "selected");

    auto Records = Profile.instancesOf(FunctionSamples::getCanonicalFnName(F));
    if (!F.getSubprogram()) {
      if (!isCompilerHelper(F) &&
          (!IsRust || (!Records.empty() && !Records.front()->Caller)))
        WithoutLineTables.push_back(F.getName());
    } else if (!Records.empty()) {
      ++NumSampled;
      ++NumFunctions;
      AllOptNone &= F.hasOptNone();
    }
  }

  Found.update([&](Findings &F) {
    ++F.NumModules;
    F.NumSampledFunctions += NumSampled;
    F.CompiledWithOtherProfile |= OtherProfile;
    F.CompiledAtO0 |= NumSampled && AllOptNone;
    for (StringRef Name : WithoutLineTables)
      F.WithoutLineTables.emplace(Name);
  });
}

static std::unique_ptr<MemoryBuffer> sliceFor(const Module &M,
                                              const SampleProfile &Profile) {
  SampleProfile::Definitions Defined;
  for (const Function &F : M)
    if (!F.isDeclaration() && F.getSubprogram())
      Defined[FunctionSamples::getCanonicalFnName(F)] |=
          !F.hasAvailableExternallyLinkage();
  return Profile.slice(Defined);
}

PreservedAnalyses SamplesPass::run(Module &M, ModuleAnalysisManager &AM) {
  // A ThinLTO link with split units also has a module without functions.
  if (all_of(M, [](const Function &F) { return F.isDeclaration(); }))
    return PreservedAnalyses::all();

  const SampleProfile &Profile = Fitted.get();
  const std::string &RemappingFile = Fitted.RemappingFile;
  prepare(M, Profile, Found);
  // Attach the whole profile's summary, or the loader would attach that of the
  // slice.
  if (!M.getProfileSummary(/*IsCS=*/false)) {
    replaceSummary(M, toMetadata(Profile.summary(), M.getContext()));
    refreshSummaryInfo(M, AM);
  }
  AM.invalidate(M, PreservedAnalyses::none());

  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Files =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  Files->pushOverlay(Memory);
  // With a remapping file, only the loader knows which records belong to this
  // module, so it gets the whole profile.
  Memory->addFile(Profile.path(), /*ModificationTime=*/0,
                  RemappingFile.empty() ? sliceFor(M, Profile)
                                        : Profile.whole());
  SampleProfileLoaderPass(Profile.path().str(), RemappingFile, Phase, Files)
      .run(M, AM);

  if (Profile.isPlain() && RemappingFile.empty()) {
    LineSamples Samples(Profile, M);
    for (Function &F : M)
      if (!F.isDeclaration() && Samples.covers(F))
        recount(F, Samples);
  }

  for_each(M, restoreWeights);
  return PreservedAnalyses::none();
}
