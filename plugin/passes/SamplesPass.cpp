//===- SamplesPass.cpp - Puts a profile's samples on the IR ---------------===//

#include "plugin/passes/SamplesPass.h"
#include "plugin/analysis/ModuleSummary.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/SampleProfile.h"

using namespace llvm;
using namespace linktune;
using sampleprof::FunctionSamples;

/// The function attribute that holds the digest of the profile last applied.
static constexpr StringLiteral AppliedProfile = "linktune-profile";

/// Whether the compiler made \p F up, and so gave it no line table.
static bool isCompilerHelper(const Function &F) {
  StringRef Name = F.getName();
  return Name.starts_with("__") || Name.starts_with("_ZTW") ||
         Name.starts_with("_ZTH") || Name.starts_with("_GLOBAL__") ||
         F.hasFnAttribute(Attribute::Naked);
}

/// Removes what an earlier profile left in \p F, but not the source's hints.
static void forgetCounts(Function &F) {
  F.setMetadata(LLVMContext::MD_prof, nullptr);
  for (Instruction &I : instructions(F))
    if (!hasBranchWeightOrigin(I))
      I.setMetadata(LLVMContext::MD_prof, nullptr);
}

/// Opens every function to the loader, and notes what the user should know.
void SamplesPass::prepare(Module &M) const {
  unsigned NumSampled = 0;
  bool OtherProfile = false;
  SmallVector<StringRef> WithoutLineTables;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // Counts from a compile without the plugin may be from any profile.
    StringRef Applied = F.getFnAttribute(AppliedProfile).getValueAsString();
    if (Applied != Profile.digest()) {
      OtherProfile |= !Applied.empty();
      if (F.hasMetadata(LLVMContext::MD_prof))
        forgetCounts(F);
    }
    F.addFnAttr(AppliedProfile, Profile.digest());
    // Even without line tables: LLVM inlines only between functions that agree
    // on this attribute.
    F.addFnAttr("use-sample-profile");

    if (F.getSubprogram())
      NumSampled += Profile.hasSamples(FunctionSamples::getCanonicalFnName(F));
    else if (!isCompilerHelper(F))
      WithoutLineTables.push_back(F.getName());
  }

  Found.update([&](Findings &F) {
    ++F.NumModules;
    F.NumSampledFunctions += NumSampled;
    F.CompiledWithOtherProfile |= OtherProfile;
    for (StringRef Name : WithoutLineTables)
      F.WithoutLineTables.emplace(Name);
  });
}

std::unique_ptr<MemoryBuffer> SamplesPass::samplesFor(const Module &M) const {
  // Only the loader knows which records a remapping gives to this module.
  if (!RemappingFile.empty())
    return Profile.whole();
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

  prepare(M);
  // Or the loader would attach the summary of the slice.
  if (!M.getProfileSummary(/*IsCS=*/false)) {
    replaceSummary(M, toMetadata(Profile.summary(), M.getContext()));
    refreshSummaryInfo(M, AM);
  }
  AM.invalidate(M, PreservedAnalyses::none());

  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Files =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  Files->pushOverlay(Memory);
  Memory->addFile(Profile.path(), /*ModificationTime=*/0, samplesFor(M));
  SampleProfileLoaderPass(Profile.path().str(), RemappingFile, Phase, Files)
      .run(M, AM);
  return PreservedAnalyses::none();
}
