//===- Hooks.cpp - Puts Linktune into LLVM's pipelines --------------------===//
//
// Linktune must prepare a module before LLVM's sample loader runs. But in a
// compile and in a ThinLTO back end, the nearest extension point comes just
// after the loader. Only full LTO has one before it. So Linktune skips LLVM's
// loader through pass instrumentation, and runs its own passes, the loader
// among them, at those extension points. See docs/internals/pipeline.md.
//
// The "host" is the program that has loaded the plugin: Clang, LLD or opt.
//
// This is the only file that includes PassBuilder.h, which is slow to compile.
//
//===----------------------------------------------------------------------===//

#include "lto/host/Hooks.h"
#include "lto/CommandLine.h"
#include "lto/Link.h"
#include "lto/ModuleJob.h"
#include "lto/host/CacheKey.h"
#include "lto/host/LLVMOptions.h"
#include "lto/host/LinkFlags.h"
#include "plugin/analysis/Diagnostic.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "plugin/passes/counts/SummaryPass.h"
#include "plugin/passes/counts/UnseenLoopsPass.h"
#include "plugin/passes/places/RolledLoops.h"
#include "plugin/passes/places/VectorMarks.h"
#include "plugin/passes/weights/WeightAudit.h"
#include "plugin/passes/weights/WeightGuard.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/SampleProfile.h"
#include "llvm/Transforms/Instrumentation/CGProfile.h"
#include "llvm/Transforms/Instrumentation/ControlHeightReduction.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"

using namespace llvm;
using namespace linktune;

// PassBuilder keeps the profile's path in a private member. The language
// exempts the arguments of an explicit instantiation from access checks.
namespace linktune {
std::optional<PGOOptions> &pgoOptionsOf(PassBuilder &PB);
template <std::optional<PGOOptions> PassBuilder::*Member> struct Expose {
  friend std::optional<PGOOptions> &pgoOptionsOf(PassBuilder &PB) {
    return PB.*Member;
  }
};
template struct Expose<&PassBuilder::PGOOpt>;
} // namespace linktune

/// Whether a ThinLTO back end has an extension point before its first pass, as
/// it does with the series in llvm-patches/.
template <typename Builder, typename = void>
constexpr bool HasThinLinkEarlyEP = false;
template <typename Builder>
constexpr bool HasThinLinkEarlyEP<
    Builder,
    decltype(void(&Builder::registerThinLinkTimeOptimizationEarlyEPCallback))> =
    true;

template <typename Builder, typename Callback>
static void registerThinLinkEarlyEP(Builder &PB, const Callback &C) {
  if constexpr (HasThinLinkEarlyEP<Builder>)
    PB.registerThinLinkTimeOptimizationEarlyEPCallback(C);
}

/// A pass name that adds no pass. Parsing it shows whether Linktune is already
/// registered with a PassBuilder.
static constexpr StringLiteral Registered = "linktune-registered";

namespace {

/// What one PassBuilder has been asked to build, and the job for its module.
class Host {
public:
  explicit Host(PassBuilder &PB);

  /// Called while a pipeline is being built, from each extension point that
  /// shows what kind of pipeline it is.
  void setStage(Stage Running, OptimizationLevel Level);

  /// Starts the job on the first call.
  ModuleJob &jobFor(const Module &M);

  void beforeModulePass(StringRef Pass, Module &M,
                        PassInstrumentationCallbacks &PIC);
  bool skips(StringRef Pass, const Any &IR);

  const Options Opts = parsedOptions();
  HostRequest Request;
  WeightGuard Guard{{Opts.Weights, Opts.AuditWeights, UnseenLoopsPass::name()}};
  /// Linktune's last passes have begun. In a fat LTO object, the passes that
  /// follow are for the machine code, so none is left to the link.
  bool HasEnded = false;

private:
  void attachSummaryEarly(Module &M, PassInstrumentationCallbacks &PIC);

  std::optional<ModuleJob> Job;
  bool HasSummary = false, IsAudited = false;
};
using SharedHost = std::shared_ptr<Host>;

/// Chooses its passes when it runs, and not when the pipeline is built, because
/// the choice depends on the module. The name must end in "PassManager": LLVM's
/// instrumentation then ignores this pass, and reports those inside it.
struct LinktunePassManager : PassInfoMixin<LinktunePassManager> {
  using Chooser = std::function<PassList(Module &)>;
  LinktunePassManager(SharedHost TheHost, Chooser Choose)
      : TheHost(std::move(TheHost)), Choose(std::move(Choose)) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    PassContext &Context = TheHost->jobFor(M).context();
    ModulePassManager MPM;
    for (PassID ID : Choose(M))
      addPass(MPM, ID, Context);
    return MPM.run(M, AM);
  }
  static bool isRequired() { return true; }

  SharedHost TheHost;
  Chooser Choose;
};

} // namespace

Host::Host(PassBuilder &PB) {
  Request.ProfilePath = Opts.ProfilePath;
  if (const std::optional<PGOOptions> &PGO = pgoOptionsOf(PB);
      PGO && PGO->Action == PGOOptions::SampleUse) {
    Request.ProfilePath = PGO->ProfileFile;
    Request.RemappingFile = PGO->ProfileRemappingFile;
  }
}

void Host::setStage(Stage Running, OptimizationLevel Level) {
  Request.Running = Running;
  Request.Optimises = Level != OptimizationLevel::O0;
  if (Running == Stage::Compile)
    return;

  // Back ends run in parallel. In each step below, the others wait until the
  // first has finished.
  static std::once_flag CacheChecked, DefaultsSet;
  Link &TheLink = Link::get();
  if (Running == Stage::ThinLink && !TheLink.command())
    std::call_once(CacheChecked,
                   [] { stopOnError(refuseCache(commandOfThisProcess())); });
  TheLink.startIfNeeded(Running, Request.ProfilePath);
  // The rest of the pipeline is about to be built, from LLVM's options.
  if (Request.Optimises)
    std::call_once(DefaultsSet, [&] {
      stopOnError(setDefaults(TheLink.plan().PassDefaults));
    });
}

ModuleJob &Host::jobFor(const Module &M) {
  if (!Job) {
    // A compile at -O0 has no use for a profile.
    if (Request.Running == Stage::Compile && !Request.Optimises &&
        !Request.NamesPasses)
      Request.ProfilePath.clear();
    Link::get().startIfNeeded(Request.Running, Request.ProfilePath);
    Job.emplace(M, Request);
  }
  return *Job;
}

/// Attaches the profile summary before a module's first pass. A ThinLTO back
/// end reads the summary before its first extension point, and computes the
/// hotness threshold for remarks only that once.
void Host::attachSummaryEarly(Module &M, PassInstrumentationCallbacks &PIC) {
  ModuleJob &Started = jobFor(M);
  if (!Started.Facts.isLink() || !Request.Optimises ||
      std::exchange(HasSummary, true))
    return;
  if (Interlude<SummaryPass, Module> Attaching(PIC, M); Attaching.begin())
    SummaryPass(Started.context().Summary, Started.context().Found).attach(M);
}

void Host::beforeModulePass(StringRef Pass, Module &M,
                            PassInstrumentationCallbacks &PIC) {
  if (!HasThinLinkEarlyEP<PassBuilder> || Request.Running != Stage::ThinLink)
    attachSummaryEarly(M, PIC);
  // A list of passes given to opt has no last extension point, so audit just
  // before the output is written.
  bool IsOutput = Pass == "VerifierPass" || Pass == "PrintModulePass" ||
                  Pass.ends_with("BitcodeWriterPass");
  if (IsOutput && Request.Running == Stage::None && Opts.AuditWeights &&
      !std::exchange(IsAudited, true))
    AuditWeightsPass(jobFor(M).context().Found).audit(M);
}

/// Whether to skip LLVM's \p Pass: because Linktune does that work itself,
/// leaves it to the link, or finds it unsafe.
bool Host::skips(StringRef Pass, const Any &IR) {
  bool HasSamples = Request.Optimises && !Request.ProfilePath.empty();
  if (Pass == SampleProfileLoaderPass::name())
    return HasSamples;
  // Only a link can make promotion safe, and it does so in passes of its own.
  if (Pass == PGOIndirectCallPromotion::name()) {
    const Situation &S = jobFor(*any_cast<const Module *>(IR)).Facts;
    return S.isLink() || S.IsForLTO || HasSamples;
  }
  // Cross-DSO CFI rejects any target whose address is below __cfi_check. With a
  // call graph profile, LLD would move a hot jump table there.
  if (Pass == CGProfilePass::name())
    return any_cast<const Module *>(IR)->getModuleFlag("Cross-DSO CFI");
  // At -O3 this joins biased branches into one block, whose shared values then
  // take registers that a small recursive frame cannot spare.
  if (Pass == ControlHeightReductionPass::name())
    return hasSmallRecursiveFrame(*any_cast<const Function *>(IR));
  return Job && Job->Facts.IsForLTO && !HasEnded && isLeftToLink(Pass, IR);
}

static void registerInstrumentation(PassInstrumentationCallbacks &PIC,
                                    const SharedHost &H) {
  registerPassNames(PIC);
  // The callbacks keep the host alive.
  PIC.registerBeforeNonSkippedPassCallback(
      [H, &PIC](StringRef Pass, const Any &IR) {
        if (const auto *M = any_cast<const Module *>(&IR))
          H->beforeModulePass(Pass, const_cast<Module &>(**M), PIC);
      });
  PIC.registerShouldRunOptionalPassCallback(
      [H](StringRef Pass, const Any &IR) { return !H->skips(Pass, IR); });
  H->Guard.watch(PIC);
  markVectorLoops(PIC);
}

static void addPasses(ModulePassManager &MPM, const SharedHost &H,
                      PassList Pipeline::*Part) {
  MPM.addPass(LinktunePassManager(H, [H, Part](Module &M) {
    H->HasEnded |= Part == &Pipeline::Last;
    return H->jobFor(M).Passes.*Part;
  }));
}

/// Hides the sample profile from a compile's PassBuilder. LLVM would otherwise
/// postpone some inlining and unrolling until its loader runs again in the
/// link, which Linktune does not need.
static void hideSamples(PassBuilder &PB) {
  if (std::optional<PGOOptions> &PGO = pgoOptionsOf(PB);
      PGO && PGO->Action == PGOOptions::SampleUse)
    PGO->Action = PGOOptions::NoAction;
}

static void registerExtensions(PassBuilder &PB, const SharedHost &H) {
  // Only LLVM 20 and later pass the LTO phase to some of these callbacks. So
  // infer it from which are called: only a compile has a pipeline start.
  PB.registerPipelineStartEPCallback(
      [H, &PB](ModulePassManager &MPM, OptimizationLevel Level) {
        // Clang runs a compile's pipeline for a distributed job whose index is
        // empty. Do not treat that as a compile, since no later link could
        // apply the profile.
        if (H->Opts.OneJob != Options::JobsLink::None)
          return;
        H->setStage(Stage::Compile, Level);
        if (H->Opts.Inline)
          hideSamples(PB);
        addPasses(MPM, H, &Pipeline::First);
      });
  PB.registerPipelineEarlySimplificationEPCallback(
      [H](ModulePassManager &MPM, OptimizationLevel Level, auto...) {
        if (H->Request.Running != Stage::Compile)
          H->setStage(Stage::ThinLink, Level);
        addPasses(MPM, H, &Pipeline::Middle);
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [H](ModulePassManager &MPM, OptimizationLevel Level) {
        H->setStage(Stage::FullLink, Level);
        addPasses(MPM, H, &Pipeline::Middle);
      });
  registerThinLinkEarlyEP(PB, [H](ModulePassManager &MPM, OptimizationLevel) {
    MPM.addPass(LinktunePassManager(H, [H](Module &) {
      return H->Request.Optimises ? PassList{PassID::Summary} : PassList();
    }));
  });
  PB.registerOptimizerLastEPCallback(
      [H](ModulePassManager &MPM, OptimizationLevel, auto...) {
        addPasses(MPM, H, &Pipeline::Last);
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [H](ModulePassManager &MPM, OptimizationLevel) {
        addPasses(MPM, H, &Pipeline::Last);
      });
}

static bool addNamedPass(StringRef Name, ModulePassManager &MPM,
                         const SharedHost &H) {
  PassList Named = passesNamed(Name);
  if (Named.empty())
    return Name == Registered;
  H->Request.NamesPasses = true;
  MPM.addPass(LinktunePassManager(H, [H, Named, Name = Name.str()](Module &M) {
    if (H->jobFor(M).context().Profile || none_of(Named, needsProfile))
      return Named;
    M.getContext().diagnose(Diagnostic(
        Name + " needs a profile; give -linktune-profile=FILE", DS_Error));
    return PassList();
  }));
  return true;
}

void linktune::registerWith(PassBuilder &PB) {
  // A host loads the plugin once for each time that its flags are given.
  if (ModulePassManager Probe;
      !errorToBool(PB.parsePassPipeline(Probe, Registered)))
    return;

  auto H = std::make_shared<Host>(PB);
  registerExtensions(PB, H);
  if (PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks())
    registerInstrumentation(*PIC, H);
  PB.registerPipelineParsingCallback(
      [H](StringRef Name, ModulePassManager &MPM, auto) {
        return addNamedPass(Name, MPM, H);
      });
}
