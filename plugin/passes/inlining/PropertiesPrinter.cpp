//===- PropertiesPrinter.cpp - Prints function properties -----------------===//

#include "plugin/passes/inlining/PropertiesPrinter.h"
#include "plugin/analysis/BranchOdds.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Diagnostic.h"
#include "plugin/passes/counts/ModuleSummary.h"
#include "plugin/profile/Summary.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace linktune;

/// Unlike ProfileSummaryInfo, this also sees the summary of an object that was
/// compiled with the plugin.
static std::optional<uint64_t> hotThreshold(Module &M) {
  SmallVector<Metadata *, 1> Summaries = compiledSummaries(M);
  if (Summaries.empty())
    return std::nullopt;
  Expected<ProfileSummary> Summary = readSummary(Summaries.front());
  if (Summary)
    return ProfileSummaryBuilder::getHotCountThreshold(
        Summary->getDetailedSummary());
  M.getContext().diagnose(
      Diagnostic(M.getModuleIdentifier() + ": " + toString(Summary.takeError()),
                 DS_Error));
  return std::nullopt;
}

PreservedAnalyses PropertiesPrinterPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  std::optional<uint64_t> Threshold = hotThreshold(M);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    OS << "Properties of '" << F.getName() << "':\n";
    for (auto [Name, Value] : FunctionProperties(F, Opts).list())
      OS << Name << ": " << Value << '\n';

    // With no entry count and no estimate, any weights are just a few hints.
    if (entryCount(F) || weightScale(F)) {
      ControlFlow CFG(F);
      ProfileProperties Profiled =
          profileProperties(CFG, flowOfWeights(CFG), entryCount(F), Threshold);
      OS << format("ExpectedInstructionsPerCall: %.6g\n",
                   Profiled.ExpectedInstructionsPerCall);
      if (Profiled.HotShare)
        OS << format("HotShare: %.6g\n", *Profiled.HotShare);
    }
    OS << '\n';
  }
  return PreservedAnalyses::all();
}
