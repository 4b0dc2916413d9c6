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
  S.Counts = sourceOfCounts(M, Request);
  S.KnowsLink = Link::get().command();
  S.IsX8664 = Triple(M.getTargetTriple()).getArch() == Triple::x86_64;
  return S;
}

static ThinOrFullLTOPhase phaseOf(const Module &M, const Situation &S) {
  using Phase = ThinOrFullLTOPhase;
  if (S.Running == Stage::ThinLink)
    return Phase::ThinLTOPostLink;
  if (S.Running == Stage::FullLink)
    return Phase::FullLTOPostLink;
  if (!S.IsForLTO)
    return Phase::None;
  auto *Thin =
      mdconst::extract_or_null<ConstantInt>(M.getModuleFlag("ThinLTO"));
  return Thin && Thin->isZero() ? Phase::FullLTOPreLink : Phase::ThinLTOPreLink;
}

static InlineLimits limitsOf(const Situation &S, const Plan &Planned) {
  double Budget = Planned.Opts.InlineBudget;
  // A module that is only a part of the program may hold most of its hot code.
  // The threshold keeps the budget, and the limit is only a backstop.
  if (S.Running == Stage::ThinLink && S.Counts == Situation::Samples)
    return {10 * Budget, Planned.InlineThreshold};
  return {Budget};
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
  Context.Phase = phaseOf(M, Facts);
  Context.IsCompile = Facts.Running == Stage::Compile;
  Context.Rematches = Planned.Opts.Rematch;
  Context.Inlines = Planned.Opts.Inline || Request.NamesPasses;
  Context.NotesCallees = Facts.Running == Stage::FullLink && Facts.KnowsLink &&
                         TheLink.command()->Options.contains("icf");
  Context.Limits = limitsOf(Facts, Planned);
  Context.Imports = Planned.Opts.Imports;
  Context.Estimation = Planned.Opts.Estimation;
  Context.Properties = Planned.Opts.Properties;
}
