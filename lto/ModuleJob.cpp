//===- ModuleJob.cpp - What Linktune does to one module -------------------===//

#include "lto/ModuleJob.h"
#include "lto/Link.h"
#include "plugin/analysis/Diagnostic.h"
#include "plugin/passes/SamplesPass.h"
#include "plugin/passes/SummaryPass.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"

using namespace llvm;
using namespace linktune;
using Phase = ThinOrFullLTOPhase;

ModuleJob::ModuleJob(std::string StockProfile, std::string RemappingFile)
    : Opts(Options::fromCommandLine()),
      ProfilePath(StockProfile.empty() ? Opts.ProfilePath
                                       : std::move(StockProfile)),
      RemappingFile(std::move(RemappingFile)) {}

void ModuleJob::setStage(Stage S, bool Optimises) {
  TheStage = S;
  Optimising = Optimises;
}

ModuleJob::Step ModuleJob::namedPass(StringRef Name) {
  Step Found =
      StringSwitch<Step>(Name)
          .Case("linktune-summary", &ModuleJob::addSummary)
          .Case("linktune-samples", &ModuleJob::addSamples)
          .Case("print<linktune-summary>", &ModuleJob::addSummaryPrinter)
          .Default(nullptr);
  HasNamedPasses |= Found != nullptr;
  return Found;
}

void ModuleJob::addProfilePasses(Module &M, ModulePassManager &MPM) {
  if (!Optimising)
    return;
  Phase Now = phaseOf(M);
  addSummary(M, MPM);
  if (!ProfilePath.empty()) {
    addSamples(M, MPM);
    // In these phases LLVM's own run of this came too early, and was skipped.
    if (Now == Phase::ThinLTOPostLink || Now == Phase::None)
      MPM.addPass(PGOIndirectCallPromotion(/*IsInLTO=*/true,
                                           /*SamplePGO=*/true));
  }
}

void ModuleJob::addLastPasses(Module &M, ModulePassManager &MPM) {
  Phase Now = phaseOf(M);
  if (Now == Phase::ThinLTOPreLink || Now == Phase::FullLTOPreLink)
    MPM.addPass(StowSummaryPass());
}

void ModuleJob::beforePass(Module &M) {
  if (std::exchange(Started, true) || TheStage == Stage::Compile)
    return;
  // A ThinLTO back end reads the summary before its first extension point,
  // and takes the threshold for hot remarks from it once and for all.
  if (Optimising)
    SummaryPass(summarySource(M), Link::get().findings()).attach(M);
  else if (!HasNamedPasses && Opts.ProfilePath.empty() && profile(M))
    Link::get().findings().update([](Findings &F) { F.Unoptimised = true; });
}

void ModuleJob::addSummary(Module &M, ModulePassManager &MPM) {
  MPM.addPass(SummaryPass(summarySource(M), Link::get().findings()));
}

void ModuleJob::addSamples(Module &M, ModulePassManager &MPM) {
  SamplesAdded = true;
  if (ProfilePath.empty())
    M.getContext().diagnose(Diagnostic(
        "linktune-samples needs a profile; give -linktune-profile=FILE",
        DS_Error));
  else if (const SampleProfile *Profile = profile(M))
    MPM.addPass(SamplesPass(*Profile, RemappingFile, phaseOf(M),
                            Link::get().findings()));
}

void ModuleJob::addSummaryPrinter(Module &, ModulePassManager &MPM) {
  MPM.addPass(SummaryPrinterPass(errs()));
}

Phase ModuleJob::phaseOf(const Module &M) const {
  if (TheStage == Stage::ThinLink)
    return Phase::ThinLTOPostLink;
  if (TheStage == Stage::FullLink)
    return Phase::FullLTOPostLink;
  // Clang marks a module that it compiles for LTO before it runs any pass.
  if (TheStage != Stage::Compile || !M.getModuleFlag("EnableSplitLTOUnit"))
    return Phase::None;
  auto *Thin = mdconst::extract_or_null<ConstantInt>(M.getModuleFlag("ThinLTO"));
  return Thin && Thin->isZero() ? Phase::FullLTOPreLink : Phase::ThinLTOPreLink;
}

const SampleProfile *ModuleJob::profile(Module &M) const {
  if (ProfilePath.empty())
    return nullptr;
  Expected<const SampleProfile *> Profile = Link::get().profile(ProfilePath);
  if (Profile)
    return *Profile;
  M.getContext().diagnose(Diagnostic(toString(Profile.takeError()), DS_Error));
  return nullptr;
}

const SampleProfile *ModuleJob::summarySource(Module &M) const {
  return Opts.Summary ? profile(M) : nullptr;
}
