//===- ModuleJob.h - What Linktune does to one module -----------*- C++ -*-===//

#ifndef LINKTUNE_LTO_MODULEJOB_H
#define LINKTUNE_LTO_MODULEJOB_H

#include "lto/Options.h"
#include "plugin/analysis/Linkage.h"
#include "plugin/passes/Findings.h"
#include "plugin/passes/counts/ModuleProfile.h"
#include "plugin/passes/explain/ExplainInliningPass.h"
#include "plugin/passes/weights/WeightGuard.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"

namespace linktune {

/// Which of LLVM's pipelines is being built. A ThinLTO link at -O0 has no
/// extension point, and stays None, as does a pipeline spelled out for opt.
enum class Stage { None, Compile, ThinLink, FullLink };

/// Chooses the passes for one module, and keeps the state between them.
class ModuleJob {
public:
  /// Adds passes for a module to a pipeline.
  using Step = void (ModuleJob::*)(llvm::Module &, llvm::ModulePassManager &);

  /// The paths are those that LLVM was given for its own loader, or empty.
  ModuleJob(const std::string &StockProfile, std::string RemappingFile);

  Stage stage() const { return TheStage; }
  void setStage(Stage S, bool Optimises);

  /// The step that adds the pass of this name, or null.
  Step namedPass(llvm::StringRef Name);

  /// The step at the start of a compile.
  void addFirstPasses(llvm::Module &M, llvm::ModulePassManager &MPM);
  /// The step that stands in for LLVM's sample loader.
  void addProfilePasses(llvm::Module &M, llvm::ModulePassManager &MPM);
  /// The step at the end of the optimiser.
  void addLastPasses(llvm::Module &M, llvm::ModulePassManager &MPM);

  /// Must see a link's module before any of LLVM's passes. Only the first call
  /// does anything.
  void begin(llvm::Module &M);
  /// Called when the module is about to be verified or written. A pipeline that
  /// was spelled out for opt has no other end.
  void beforeOutput(llvm::Module &M);

  WeightGuard &guard() { return Guard; }
  bool replacesLoader() const { return Optimising && !ProfilePath.empty(); }
  /// Only a link can make the promotion of indirect calls safe, and it does so
  /// in passes of its own.
  bool replacesPromotion(const llvm::Module &M) const;
  /// Whether this is a compile that skips \p Pass, which its link will run.
  bool leavesToLink(llvm::StringRef Pass, const llvm::Any &IR) const;

private:
  /// Only a link can rank calls. A compile without LTO leaves them to LLVM.
  bool inlines() const { return Opts.Inline && TheStage != Stage::Compile; }

  void addSampledPasses(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addUnsampledPasses(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addInstrumentedPasses(llvm::Module &M, llvm::ModulePassManager &MPM);
  /// What follows once the module has its counts, from either kind of profile.
  void addCountedPasses(llvm::Module &M, llvm::ModulePassManager &MPM);
  /// What is done to hot code once LLVM's passes have finished with it.
  void addTuning(llvm::Module &M, llvm::ModulePassManager &MPM);

  void addSummary(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addSamples(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addEstimate(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addPromotion(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addBodies(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addInliner(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addExplainedInliner(llvm::Module &M, llvm::ModulePassManager &MPM);
  /// Adds a function pass that asks for Hotness.
  template <typename FunctionPass>
  void addHot(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addLibraryCalls(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addDispatch(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addVerifier(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addEstimatePrinter(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addPropertiesPrinter(llvm::Module &M, llvm::ModulePassManager &MPM);
  void addSummaryPrinter(llvm::Module &M, llvm::ModulePassManager &MPM);

  void auditWeights(llvm::Module &M);

  llvm::ThinOrFullLTOPhase phaseOf(const llvm::Module &M) const;
  /// Null if there is none, or if it is bad, which is reported.
  const SampleProfile *profile(llvm::Module &M) const;
  const SampleProfile *summarySource(llvm::Module &M) const;
  /// Passes that are spelled out for opt take the module for an ordinary
  /// program's.
  const Linkage &linkage() const;
  SharedFindings &findings();

  const Options Opts;
  /// A compile sees too little to judge a profile, and says nothing of it.
  SharedFindings Unheard;
  std::string ProfilePath, RemappingFile;
  Stage TheStage = Stage::None;
  bool Optimising = false;
  bool HasNamedPasses = false;
  bool Started = false;
  bool SamplesAdded = false;
  bool HasCounts = false;
  bool HasBodies = false;
  bool HasMarks = false;
  bool LinkFollows = false;
  bool Audited = false;
  ExplainInliningPass::Notes Inlining;
  std::optional<ModuleProfile> Fitted;
  WeightGuard Guard;
};

} // namespace linktune

#endif // LINKTUNE_LTO_MODULEJOB_H
