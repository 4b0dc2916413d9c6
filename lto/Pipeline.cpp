//===- Pipeline.cpp - Where Linktune's passes run -------------------------===//
//
// LLVM offers an extension point just after its sample loader in a compile and
// in a ThinLTO back end, and one before it in full LTO. Linktune skips that
// loader through pass instrumentation, and does its own work at those points.
//
// This is the only file that includes PassBuilder.h, which is slow to compile.
//
//===----------------------------------------------------------------------===//

#include "lto/Pipeline.h"
#include "lto/ModuleJob.h"
#include "plugin/Compat.h"
#include "plugin/passes/places/VectorMarks.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/SampleProfile.h"
#include "llvm/Transforms/Instrumentation/CGProfile.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"

using namespace llvm;
using namespace linktune;

// PassBuilder keeps the profile's path in a private member. The language
// exempts the arguments of an explicit instantiation from access checks.
namespace linktune {
const std::optional<PGOOptions> &pgoOptionsOf(const PassBuilder &PB);
template <std::optional<PGOOptions> PassBuilder::*Member> struct Expose {
  friend const std::optional<PGOOptions> &pgoOptionsOf(const PassBuilder &PB) {
    return PB.*Member;
  }
};
template struct Expose<&PassBuilder::PGOOpt>;
} // namespace linktune

using SharedJob = std::shared_ptr<ModuleJob>;

/// A pass name that adds nothing, and that only a builder with Linktune knows.
static constexpr StringLiteral Registered = "linktune-registered";

namespace {
/// Runs passes that are chosen only once the module is at hand: what kind of
/// object it will become, and what counts it has, are not known before.
struct LinktunePipeline : PassInfoMixin<LinktunePipeline> {
  using Builder = std::function<void(Module &, ModulePassManager &)>;
  explicit LinktunePipeline(Builder Build) : Build(std::move(Build)) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    ModulePassManager MPM;
    Build(M, MPM);
    return MPM.run(M, AM);
  }
  static bool isRequired() { return true; }

  Builder Build;
};
} // namespace

static void addStep(ModulePassManager &MPM, const SharedJob &Job,
                    ModuleJob::Step Step) {
  MPM.addPass(LinktunePipeline([Job, Step](Module &M, ModulePassManager &MPM) {
    (*Job.*Step)(M, MPM);
  }));
}

static void registerExtensions(PassBuilder &PB, const SharedJob &Job) {
  // LLVM 22 passes the LTO phase to some of these and 19 does not. The order
  // of the calls tells it on both: only a compile has a start.
  PB.registerPipelineStartEPCallback(
      [Job](ModulePassManager &MPM, OptimizationLevel Level) {
        // Clang gives a job with an empty index the pipeline of a compile, but
        // no link follows that could apply the profile.
        if (runsOneJob())
          return;
        Job->setStage(Stage::Compile, Level != OptimizationLevel::O0);
        addStep(MPM, Job, &ModuleJob::addFirstPasses);
      });
  PB.registerPipelineEarlySimplificationEPCallback(
      [Job](ModulePassManager &MPM, OptimizationLevel Level, auto...) {
        if (Job->stage() != Stage::Compile)
          Job->setStage(Stage::ThinLink, Level != OptimizationLevel::O0);
        addStep(MPM, Job, &ModuleJob::addProfilePasses);
      });
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [Job](ModulePassManager &MPM, OptimizationLevel Level) {
        Job->setStage(Stage::FullLink, Level != OptimizationLevel::O0);
        addStep(MPM, Job, &ModuleJob::addProfilePasses);
      });
  compat::registerThinLinkEarlyEP(
      PB, [Job](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(LinktunePipeline(
            [Job](Module &M, ModulePassManager &) { Job->begin(M); }));
      });
  PB.registerOptimizerLastEPCallback(
      [Job](ModulePassManager &MPM, OptimizationLevel, auto...) {
        addStep(MPM, Job, &ModuleJob::addLastPasses);
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [Job](ModulePassManager &MPM, OptimizationLevel) {
        addStep(MPM, Job, &ModuleJob::addLastPasses);
      });
}

static void registerInstrumentation(PassInstrumentationCallbacks &PIC,
                                    const SharedJob &Job) {
  PIC.registerBeforeNonSkippedPassCallback(
      [Job](StringRef Pass, const Any &IR) {
        const auto *M = any_cast<const Module *>(&IR);
        if (!M)
          return;
        if (!compat::HasThinLinkEarlyEP<PassBuilder> ||
            Job->stage() != Stage::ThinLink)
          Job->begin(const_cast<Module &>(**M));
        if (Pass == "VerifierPass" || Pass == "PrintModulePass" ||
            Pass.ends_with("BitcodeWriterPass"))
          Job->beforeOutput(const_cast<Module &>(**M));
      });
  Job->guard().watch(PIC);
  markVectorLoops(PIC);
  PIC.registerShouldRunOptionalPassCallback(
      [Job](StringRef Pass, const Any &IR) {
        if (Pass == SampleProfileLoaderPass::name())
          return !Job->replacesLoader();
        if (Pass == PGOIndirectCallPromotion::name())
          return !Job->replacesPromotion(*any_cast<const Module *>(IR));
        // Cross-DSO CFI rejects any target that lies before __cfi_check, and
        // that is where LLD would move a hot jump table.
        if (Pass == CGProfilePass::name())
          return !any_cast<const Module *>(IR)->getModuleFlag("Cross-DSO CFI");
        return !Job->leavesToLink(Pass, IR);
      });
}

void linktune::registerWith(PassBuilder &PB) {
  // A host loads the plugin once for each time that its flags are given.
  if (ModulePassManager Probe;
      !errorToBool(PB.parsePassPipeline(Probe, Registered)))
    return;

  const std::optional<PGOOptions> &PGO = pgoOptionsOf(PB);
  bool HasSamples = PGO && PGO->Action == PGOOptions::SampleUse;
  auto Job =
      std::make_shared<ModuleJob>(HasSamples ? PGO->ProfileFile : "",
                                  HasSamples ? PGO->ProfileRemappingFile : "");

  registerExtensions(PB, Job);
  if (PassInstrumentationCallbacks *PIC = PB.getPassInstrumentationCallbacks())
    registerInstrumentation(*PIC, Job);
  PB.registerPipelineParsingCallback(
      [Job](StringRef Name, ModulePassManager &MPM, auto) {
        if (Name == Registered)
          return true;
        ModuleJob::Step Step = Job->namedPass(Name);
        if (Step)
          addStep(MPM, Job, Step);
        return Step != nullptr;
      });
}
