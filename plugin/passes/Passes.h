//===- Passes.h - Makes the passes of Passes.def ----------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PASSES_PASSES_H
#define LINKTUNE_PLUGIN_PASSES_PASSES_H

#include "plugin/analysis/Linkage.h"
#include "plugin/analysis/counts/FunctionEstimate.h"
#include "plugin/analysis/inlining/FunctionProperties.h"
#include "plugin/flow/PlainImports.h"
#include "plugin/passes/counts/PlainNamesPass.h"
#include "plugin/passes/counts/RematchPass.h"
#include "plugin/passes/explain/ExplainInliningPass.h"
#include "plugin/passes/inlining/Allowance.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Pass.h"
#include "llvm/TargetParser/Triple.h"

namespace linktune {

enum class PassID {
#define MODULE_PASS(ID, NAME, CREATE) ID,
#include "plugin/passes/Passes.def"
};
using PassList = std::vector<PassID>;

/// All that the passes of one module know, apart from the module.
struct PassContext {
  PassContext(const Linkage &Link, SharedFindings &Found)
      : Link(Link), Found(Found) {}

  const ProfileValues *values() const {
    return Profile ? &Profile->Shared.samples().values() : nullptr;
  }

  const Linkage &Link;
  SharedFindings &Found;
  /// If this is null, the module keeps the summary that it was compiled with.
  const llvm::ProfileSummary *Summary = nullptr;
  llvm::ThinOrFullLTOPhase Phase = llvm::ThinOrFullLTOPhase::None;
  bool IsCompile = false, Rematches = true, Inlines = true;
  /// Whether to write notes that name callees. See NameCalleesPass.h.
  bool NotesCallees = false;
  InlineLimits Limits = {};
  PlainImportRule Imports;
  EstimateOptions Estimation;
  PropertyOptions Properties;

  // What one pass leaves for another.
  std::optional<ModuleProfile> Profile;
  RenamedFunctions Renamed;
  Allowance Allowed{Limits};
  ExplainInliningPass::Notes Inlining;
};

/// The passes that \p Name stands for in a pipeline, or none.
PassList passesNamed(llvm::StringRef Name);

bool needsProfile(PassID ID);

bool suits(PassID ID, llvm::Triple::ArchType Processor);

/// \p C must outlive \p MPM.
void addPass(llvm::ModulePassManager &MPM, PassID ID, PassContext &C);

/// Registers the names of the passes, for options such as -print-after.
void registerPassNames(llvm::PassInstrumentationCallbacks &PIC);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PASSES_H
