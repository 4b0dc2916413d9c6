//===- ModuleJob.cpp - What Linktune does to one module -------------------===//

#include "lto/ModuleJob.h"
#include "lto/Link.h"
#include "plugin/analysis/Diagnostic.h"
#include "plugin/analysis/Remarks.h"
#include "plugin/passes/counts/DeferPass.h"
#include "plugin/passes/counts/ModuleSummary.h"
#include "plugin/profile/Summary.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;

static Situation::Source sourceOfCounts(const Module &M,
                                        const HostRequest &Request) {
  if (!Request.ProfilePath.empty())
    return Link::get().profile() ? Situation::Samples : Situation::Unusable;
  for (Metadata *MD : compiledSummaries(M))
    if (auto Summary = expectedToOptional(readSummary(MD)))
      return Summary->getKind() == ProfileSummary::PSK_Instr
                 ? Situation::Instrumented
                 : Situation::Unusable;
  return Situation::NoProfile;
}

static Situation situationOf(const Module &M, const HostRequest &Request) {
  Situation S;
  S.Running = Request.Running;
  S.Optimises = Request.Optimises;
  // Clang marks a module that it compiles for LTO before it runs any pass.
  S.IsForLTO =
      S.Running == Stage::Compile && M.getModuleFlag("EnableSplitLTOUnit");
  auto *Thin =
      mdconst::extract_or_null<ConstantInt>(M.getModuleFlag("ThinLTO"));
  S.IsThin = S.IsForLTO && !(Thin && Thin->isZero());
  S.Counts = sourceOfCounts(M, Request);
  S.KnowsLink = Link::get().command();
  S.Processor = Triple(M.getTargetTriple()).getArch();
  return S;
}

static ThinOrFullLTOPhase phaseOf(const Situation &S) {
  using Phase = ThinOrFullLTOPhase;
  if (S.Running == Stage::ThinLink)
    return Phase::ThinLTOPostLink;
  if (S.Running == Stage::FullLink)
    return Phase::FullLTOPostLink;
  if (!S.IsForLTO)
    return Phase::None;
  return S.IsThin ? Phase::ThinLTOPreLink : Phase::FullLTOPreLink;
}

static InlineLimits limitsOf(const Situation &S, double Budget) {
  // The budget is a percentage of the code's size, and smaller code counts as
  // this many bytes. A ThinLTO module uses this only if the plan gives it no
  // allowance.
  constexpr double SmallestModule = 16 << 10;
  return {Budget,
          S.Running == Stage::FullLink ? SmallestProgram : SmallestModule};
}

/// Tells the link what it should warn of, and where remarks are saved.
static void addFindings(const Module &M, const HostRequest &Request,
                        const Situation &S, Findings &Found) {
  if (!Request.NamesPasses) {
    if (std::optional<StringRef> File = remarksFile(M.getContext()))
      Found.Remarks.Files.emplace(*File);
    Found.Unoptimised |= !S.Optimises && S.Counts == Situation::Samples &&
                         Link::get().plan().Opts.ProfilePath.empty();
  }
  if (!S.Optimises)
    return;
  Found.Unprofiled |= Request.ProfilePath.empty();
  for (StringRef Digest : deferredProfiles(M)) {
    Found.ProfileOnlyAtCompile |= Request.ProfilePath.empty();
    Found.CompiledWithOtherProfile |=
        S.Counts == Situation::Samples &&
        Digest != Link::get().profile()->samples().digest();
  }
}

ModuleJob::ModuleJob(const Module &M, const HostRequest &Request)
    : Facts(situationOf(M, Request)),
      Passes(choosePasses(Facts, Link::get().plan().Opts)),
      Context(Link::get().plan().Link, Request.Running == Stage::Compile
                                           ? Unheard
                                           : Link::get().findings()) {
  Link &TheLink = Link::get();
  if (Error E = TheLink.takeProfileError())
    M.getContext().diagnose(Diagnostic(toString(std::move(E)), DS_Error));
  Context.Found.update(
      [&](Findings &Found) { addFindings(M, Request, Facts, Found); });

  const Plan &Planned = TheLink.plan();
  if (TheLink.profile())
    Context.Profile.emplace(*TheLink.profile(), Request.RemappingFile);
  Context.Summary = Planned.Summary ? &*Planned.Summary : nullptr;
  Context.Phase = phaseOf(Facts);
  Context.IsCompile = Facts.Running == Stage::Compile;
  Context.Rematches = Planned.Opts.Rematch;
  Context.Inlines = Planned.Opts.Inline || Request.NamesPasses;
  Context.NotesCallees = Facts.Running == Stage::FullLink && Facts.KnowsLink &&
                         TheLink.command()->Options.contains("icf");
  Context.Limits = limitsOf(Facts, Planned.Opts.InlineBudget);
  // The plan's allowances go by the profile's names. With a remapping file,
  // only LLVM's loader knows which function each name belongs to.
  if (Facts.Running == Stage::ThinLink && Planned.Inlining && Context.Profile &&
      Request.RemappingFile.empty()) {
    Context.Limits.Plan = &*Planned.Inlining;
    Context.Limits.Larger = Planned.LargerBudgets.get();
    Context.Limits.Profile = &*Context.Profile;
  }
  Context.Imports = Planned.Opts.Imports;
  Context.Estimation = Planned.Opts.Estimation;
  Context.Properties = Planned.Opts.Properties;
}
