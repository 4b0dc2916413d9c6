//===- ModuleJob.cpp - What Linktune does to one module -------------------===//

#include "lto/ModuleJob.h"
#include "lto/CacheGuard.h"
#include "lto/FindLinkage.h"
#include "lto/Link.h"
#include "lto/PlainNames.h"
#include "lto/Stamp.h"
#include "lto/Symvers.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Diagnostic.h"
#include "plugin/passes/counts/DeferPass.h"
#include "plugin/passes/counts/EstimatePass.h"
#include "plugin/passes/counts/SamplesPass.h"
#include "plugin/passes/counts/SummaryPass.h"
#include "plugin/passes/counts/UniqueNamesPass.h"
#include "plugin/passes/counts/UnseenLoopsPass.h"
#include "plugin/passes/counts/VerifyPass.h"
#include "plugin/passes/explain/ExplainCallsPass.h"
#include "plugin/passes/explain/ExplainDefinitionsPass.h"
#include "plugin/passes/explain/ExplainSamplesPass.h"
#include "plugin/passes/inlining/Advisor.h"
#include "plugin/passes/inlining/Bodies.h"
#include "plugin/passes/inlining/FencePass.h"
#include "plugin/passes/inlining/GuardCallsPass.h"
#include "plugin/passes/inlining/InlinePass.h"
#include "plugin/passes/inlining/MarkPass.h"
#include "plugin/passes/inlining/PromotePass.h"
#include "plugin/passes/inlining/PropertiesPrinter.h"
#include "plugin/passes/places/CopiesPass.h"
#include "plugin/passes/places/NameCalleesPass.h"
#include "plugin/passes/places/RolledLoops.h"
#include "plugin/passes/places/SharedLinesPass.h"
#include "plugin/passes/tuning/AlignPass.h"
#include "plugin/passes/tuning/BindCallsPass.h"
#include "plugin/passes/tuning/DispatchPass.h"
#include "plugin/passes/tuning/FastPathsPass.h"
#include "plugin/passes/tuning/NamedSectionsPass.h"
#include "plugin/passes/tuning/TruncatePass.h"
#include "plugin/passes/weights/WeightAudit.h"
#include "plugin/profile/Summary.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;
using Phase = ThinOrFullLTOPhase;

ModuleJob::ModuleJob(const std::string &StockProfile, std::string RemappingFile)
    : Opts(Options::fromCommandLine()),
      ProfilePath(StockProfile.empty() ? Opts.ProfilePath : StockProfile),
      RemappingFile(std::move(RemappingFile)),
      Guard({Opts.Weights, Opts.AuditWeights, UnseenLoopsPass::name()}) {}

void ModuleJob::setStage(Stage S, bool Optimises) {
  TheStage = S;
  Optimising = Optimises;
  if (S == Stage::ThinLink)
    requireGuardedCache();
  // The rest of the pipeline is about to be built, from LLVM's options.
  if (S != Stage::Compile && Optimising)
    Link::get().setPassDefaults(replacesLoader());
}

ModuleJob::Step ModuleJob::namedPass(StringRef Name) {
  Step Found =
      StringSwitch<Step>(Name)
          .Case("linktune-summary", &ModuleJob::addSummary)
          .Case("linktune-samples", &ModuleJob::addSamples)
          .Case("linktune-estimate", &ModuleJob::addEstimate)
          .Case("linktune-promote", &ModuleJob::addPromotion)
          .Case("linktune-inline", &ModuleJob::addExplainedInliner)
          .Case("linktune-library", &ModuleJob::addLibraryCalls)
          .Case("linktune-dispatch", &ModuleJob::addDispatch)
          .Case("linktune-truncate", &ModuleJob::addHot<TruncatePass>)
          .Case("linktune-align", &ModuleJob::addHot<AlignPass>)
          .Case("linktune-verify", &ModuleJob::addVerifier)
          .Case("print<linktune-estimate>", &ModuleJob::addEstimatePrinter)
          .Case("print<linktune-properties>", &ModuleJob::addPropertiesPrinter)
          .Case("print<linktune-summary>", &ModuleJob::addSummaryPrinter)
          .Default(nullptr);
  HasNamedPasses |= Found != nullptr;
  return Found;
}

static bool isPreLink(Phase Now) {
  return Now == Phase::ThinLTOPreLink || Now == Phase::FullLTOPreLink;
}

void ModuleJob::addFirstPasses(Module &M, ModulePassManager &MPM) {
  LinkFollows = isPreLink(phaseOf(M));
  MPM.addPass(UniqueNamesPass());
  MPM.addPass(SharedLinesPass());
  MPM.addPass(MarkODRPass());
}

void ModuleJob::addProfilePasses(Module &M, ModulePassManager &MPM) {
  if (TheStage == Stage::ThinLink)
    MPM.addPass(DropImportedSymversPass());
  if (TheStage != Stage::Compile)
    MPM.addPass(AdvisePass());
  if (!Optimising)
    return;
  if (Opts.Inline && isPreLink(phaseOf(M)) && profile(M))
    return MPM.addPass(DeferPass(*profile(M)));
  addSummary(M, MPM);
  if (profile(M))
    addSampledPasses(M, MPM);
  else if (TheStage != Stage::Compile && ProfilePath.empty())
    addUnsampledPasses(M, MPM);
  HasMarks = !isPreLink(phaseOf(M)) && (TheStage == Stage::Compile ||
                                        !Opts.leavesAlone(replacesLoader()));
  if (HasMarks)
    MPM.addPass(MarkPlacesPass());
  if (HasMarks && TheStage != Stage::Compile)
    MPM.addPass(createModuleToFunctionPassAdaptor(ObeyPragmasPass()));
}

void ModuleJob::addSampledPasses(Module &M, ModulePassManager &MPM) {
  RestoreNamesPass RestoreNames = usePlainNames(M);
  MPM.addPass(ExplainInliningPass(ExplainInliningPass::BeforeLoader, Inlining));
  MPM.addPass(MarkPass(linkage(), Link::get().cycles()));
  MPM.addPass(NoteTestsPass());
  MPM.addPass(FencePass());
  addSamples(M, MPM);
  MPM.addPass(UnfencePass());
  if (!inlines() && TheStage != Stage::Compile)
    MPM.addPass(LLVMPromotionPass(/*HasSamples=*/true));
  MPM.addPass(
      SecureTestsPass(TheStage == Stage::Compile ? nullptr : &linkage()));
  if (inlines())
    addPromotion(M, MPM);
  MPM.addPass(MarkSeenPass());
  if (Opts.Estimate)
    addEstimate(M, MPM);
  MPM.addPass(ExplainSamplesPass(Fitted ? Fitted->get() : *profile(M)));
  addCountedPasses(M, MPM);
  MPM.addPass(std::move(RestoreNames));
  if (TheStage != Stage::Compile)
    addBodies(M, MPM);
}

void ModuleJob::addInstrumentedPasses(Module &M, ModulePassManager &MPM) {
  MPM.addPass(ExplainInliningPass(ExplainInliningPass::BeforeLoader, Inlining));
  MPM.addPass(MarkPass(linkage(), Link::get().cycles()));
  if (inlines() && Opts.Estimate) {
    addPromotion(M, MPM);
  } else {
    MPM.addPass(NoteTestsPass());
    MPM.addPass(LLVMPromotionPass(/*HasSamples=*/false));
    MPM.addPass(SecureTestsPass(&linkage()));
  }
  MPM.addPass(MarkSeenPass());
  if (Opts.Estimate) {
    addEstimate(M, MPM);
    addCountedPasses(M, MPM);
  }
  addBodies(M, MPM);
}

void ModuleJob::addBodies(Module &, ModulePassManager &MPM) {
  HasBodies = true;
  MPM.addPass(DefineBodiesPass(linkage()));
  MPM.addPass(HideBodiesPass());
}

void ModuleJob::addCountedPasses(Module &M, ModulePassManager &MPM) {
  HasCounts = true;
  MPM.addPass(
      ExplainInliningPass(ExplainInliningPass::AfterEstimate, Inlining));
  if (TheStage != Stage::Compile)
    MPM.addPass(ExplainDefinitionsPass(findings()));
  if (inlines())
    addInliner(M, MPM);
  MPM.addPass(ExplainInliningPass(ExplainInliningPass::BeforeLLVM, Inlining));
  MPM.addPass(UnseenLoopsPass());
}

static bool hasInstrumentedCounts(const Module &M) {
  auto Summary =
      expectedToOptional(readSummary(M.getProfileSummary(/*IsCS=*/false)));
  return Summary && Summary->getKind() == ProfileSummary::PSK_Instr;
}

void ModuleJob::addUnsampledPasses(Module &M, ModulePassManager &MPM) {
  bool Deferred = any_of(M, [](const Function &F) {
    return !appliedProfile(F).empty() && !weightScale(F);
  });
  findings().update([&](Findings &F) {
    F.Unprofiled = true;
    F.ProfileOnlyAtCompile |= Deferred;
  });
  if (hasInstrumentedCounts(M))
    return addInstrumentedPasses(M, MPM);
  if (M.getProfileSummary(/*IsCS=*/false) || !Opts.Estimate ||
      Opts.WithoutProfile == Options::Unprofiled::Nothing)
    return;
  if (Opts.WithoutProfile == Options::Unprofiled::Counts)
    addEstimate(M, MPM);
  else
    MPM.addPass(EstimatePass(Opts.Estimation, EstimatePass::Output::OddsOnly));
  MPM.addPass(UnseenLoopsPass());
}

void ModuleJob::addLastPasses(Module &M, ModulePassManager &MPM) {
  // The machine code of a fat object is optimised after this.
  LinkFollows = false;
  if (HasMarks)
    MPM.addPass(NumberCopiesPass());
  if (isPreLink(phaseOf(M)))
    MPM.addPass(StowSummaryPass());
  else
    auditWeights(M);
  if (HasBodies)
    MPM.addPass(UnhideBodiesPass());
  if (TheStage != Stage::Compile && Link::get().hasBegun())
    MPM.addPass(NamedSectionsPass(linkage()));
  if (HasCounts)
    MPM.addPass(ExplainInliningPass(ExplainInliningPass::AfterLLVM, Inlining));
  if (HasCounts && TheStage != Stage::Compile) {
    MPM.addPass(ExplainCallsPass(inlines()));
    addTuning(M, MPM);
  }
  if (HasBodies)
    MPM.addPass(PinBodiesPass());
  if (HasMarks)
    MPM.addPass(
        NameCalleesPass(TheStage == Stage::FullLink && Link::get().namesICF()));
  if (SamplesAdded && TheStage != Stage::Compile)
    stamp(M);
}

void ModuleJob::addTuning(Module &M, ModulePassManager &MPM) {
  // These trade on the costs of one kind of processor.
  if (Triple(M.getTargetTriple()).getArch() != Triple::x86_64)
    return;
  if (Opts.Align)
    addHot<AlignPass>(M, MPM);
  if (Opts.Library)
    addLibraryCalls(M, MPM);
  if (Opts.Truncate)
    addHot<TruncatePass>(M, MPM);
  if (Opts.Dispatch)
    addDispatch(M, MPM);
}

void ModuleJob::auditWeights(Module &M) {
  if (!Opts.AuditWeights || std::exchange(Audited, true))
    return;
  if (!wantsRemarks(M.getContext(), WeightAuditName))
    findings().update([](Findings &F) { F.AuditUnheard = true; });
  reportWeights(M);
}

void ModuleJob::beforeOutput(Module &M) {
  if (TheStage == Stage::None)
    auditWeights(M);
}

void ModuleJob::begin(Module &M) {
  if (std::exchange(Started, true) || TheStage == Stage::Compile)
    return;
  if (auto File = remarksFile(M.getContext()); File && !HasNamedPasses)
    findings().update([&](Findings &F) { F.Remarks.Files.emplace(*File); });
  // A ThinLTO back end reads the summary before its first extension point,
  // and takes the threshold for hot remarks from it once and for all.
  if (Optimising)
    SummaryPass(summarySource(M), findings()).attach(M);
  else if (!HasNamedPasses && Opts.ProfilePath.empty() && profile(M))
    findings().update([](Findings &F) { F.Unoptimised = true; });
}

void ModuleJob::addSummary(Module &M, ModulePassManager &MPM) {
  MPM.addPass(SummaryPass(summarySource(M), findings()));
}

void ModuleJob::addSamples(Module &M, ModulePassManager &MPM) {
  SamplesAdded = true;
  if (ProfilePath.empty())
    M.getContext().diagnose(Diagnostic(
        "linktune-samples needs a profile; give -linktune-profile=FILE",
        DS_Error));
  const SampleProfile *Profile = profile(M);
  if (!Profile)
    return;
  // Only the loader knows which records a remapping gives to which function.
  if (RemappingFile.empty()) {
    bool Rematches = Opts.Rematch && Profile->isPlain();
    Fitted.emplace(M, *Profile, Rematches ? &Link::get().outline() : nullptr,
                   findings());
    Profile = &Fitted->get();
  }
  MPM.addPass(SamplesPass(*Profile, RemappingFile, phaseOf(M), findings()));
}

void ModuleJob::addEstimate(Module &, ModulePassManager &MPM) {
  MPM.addPass(EstimatePass(Opts.Estimation, EstimatePass::Output::Counts));
}

void ModuleJob::addPromotion(Module &, ModulePassManager &MPM) {
  MPM.addPass(PromotePass(linkage()));
  MPM.addPass(GuardCallsPass(linkage()));
}

void ModuleJob::addInliner(Module &, ModulePassManager &MPM) {
  InlineLimits Limits = {Opts.InlineBudget};
  // A module that is only a part of the program may hold most of its hot code.
  // The threshold keeps the budget, and the limit is only a backstop.
  if (TheStage == Stage::ThinLink && SamplesAdded)
    Limits = {10 * Opts.InlineBudget, Link::get().inlineThreshold()};
  MPM.addPass(InlinePass(Limits));
}

void ModuleJob::addExplainedInliner(Module &M, ModulePassManager &MPM) {
  MPM.addPass(MarkPass(linkage(), Link::get().cycles()));
  addInliner(M, MPM);
  MPM.addPass(ExplainCallsPass(/*InlinerRan=*/true));
}

template <typename FunctionPass>
void ModuleJob::addHot(Module &, ModulePassManager &MPM) {
  MPM.addPass(RequireAnalysisPass<ProfileSummaryAnalysis, Module>());
  MPM.addPass(createModuleToFunctionPassAdaptor(FunctionPass()));
}

void ModuleJob::addLibraryCalls(Module &, ModulePassManager &MPM) {
  MPM.addPass(RequireAnalysisPass<ProfileSummaryAnalysis, Module>());
  MPM.addPass(createModuleToFunctionPassAdaptor(FastPathsPass(linkage())));
  MPM.addPass(BindCallsPass(linkage()));
}

void ModuleJob::addDispatch(Module &, ModulePassManager &MPM) {
  MPM.addPass(RequireAnalysisPass<ProfileSummaryAnalysis, Module>());
  MPM.addPass(createModuleToFunctionPassAdaptor(DispatchPass(linkage())));
}

void ModuleJob::addVerifier(Module &, ModulePassManager &MPM) {
  MPM.addPass(VerifyPass());
}

void ModuleJob::addEstimatePrinter(Module &, ModulePassManager &MPM) {
  MPM.addPass(EstimatePrinterPass(Opts.Estimation, errs()));
}

void ModuleJob::addPropertiesPrinter(Module &, ModulePassManager &MPM) {
  MPM.addPass(PropertiesPrinterPass(Opts.Properties, errs()));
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
  auto *Thin =
      mdconst::extract_or_null<ConstantInt>(M.getModuleFlag("ThinLTO"));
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

const Linkage &ModuleJob::linkage() const {
  static const Linkage Unknown, OrdinaryProgram = [] {
    Linkage Assumed = assumeOrdinary();
    Assumed.MayFold = false;
    return Assumed;
  }();
  if (TheStage == Stage::Compile)
    return Unknown;
  return TheStage == Stage::None ? OrdinaryProgram : Link::get().linkage();
}

bool ModuleJob::replacesPromotion(const Module &M) const {
  if (TheStage == Stage::Compile)
    return replacesLoader() || isPreLink(phaseOf(M));
  return TheStage != Stage::None;
}

bool ModuleJob::leavesToLink(StringRef Pass, const Any &IR) const {
  return LinkFollows && isLeftToLink(Pass, IR);
}

SharedFindings &ModuleJob::findings() {
  return TheStage == Stage::Compile ? Unheard : Link::get().findings();
}
