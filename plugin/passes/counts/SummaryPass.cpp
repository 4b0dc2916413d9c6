//===- SummaryPass.cpp - One hot and cold scale for the program -----------===//

#include "plugin/passes/counts/SummaryPass.h"
#include "plugin/analysis/Diagnostic.h"
#include "plugin/passes/counts/ModuleSummary.h"
#include "plugin/profile/Summary.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-summary"

ALWAYS_ENABLED_STATISTIC(NumReplaced,
                         "Number of modules whose summary was replaced");

/// Reads each summary that \p M was compiled with, and reports the malformed.
static std::vector<ProfileSummary> readSummaries(Module &M,
                                                 DiagnosticSeverity Severity) {
  std::vector<ProfileSummary> Summaries;
  for (Metadata *MD : compiledSummaries(M)) {
    if (Expected<ProfileSummary> Summary = readSummary(MD))
      Summaries.push_back(*Summary);
    else
      M.getContext().diagnose(Diagnostic(M.getModuleIdentifier() + ": " +
                                             toString(Summary.takeError()) +
                                             "; compile it again",
                                         Severity));
  }
  return Summaries;
}

void SummaryPass::attach(Module &M) const {
  // Metadata is uniqued, so equal summaries are one node.
  SmallVector<Metadata *, 1> Compiled;
  for (ProfileSummary &Old : readSummaries(M, Summary ? DS_Warning : DS_Error))
    Compiled.push_back(Old.getMD(M.getContext()));

  Metadata *Chosen = nullptr;
  if (Summary)
    Chosen = toMetadata(*Summary, M.getContext());
  else if (!Compiled.empty())
    Chosen = Compiled.front();
  NumReplaced += Chosen != M.getProfileSummary(/*IsCS=*/false);
  replaceSummary(M, Chosen);

  if (any_of(Compiled, [&](Metadata *Old) { return Old != Chosen; }))
    Found.update([&](Findings &F) {
      (Summary ? F.CompiledWithOtherProfile : F.SummariesDiffer) = true;
    });
}

PreservedAnalyses SummaryPass::run(Module &M, ModuleAnalysisManager &AM) {
  attach(M);
  refreshSummaryInfo(M, AM);
  return PreservedAnalyses::all();
}

PreservedAnalyses MoveSummaryPass::run(Module &M, ModuleAnalysisManager &AM) {
  // The ThinLTO index is written after this, and takes the hotness of calls
  // from the cached analysis.
  AM.getResult<ProfileSummaryAnalysis>(M);
  moveSummaryFromFlag(M);
  return PreservedAnalyses::all();
}

PreservedAnalyses SummaryPrinterPass::run(Module &M, ModuleAnalysisManager &) {
  OS << "Profile summary of '" << M.getModuleIdentifier() << "':\n";
  std::vector<ProfileSummary> Summaries = readSummaries(M, DS_Error);
  if (Summaries.empty())
    OS << "none\n";
  for (const ProfileSummary &Summary : Summaries)
    printSummary(Summary, OS);
  return PreservedAnalyses::all();
}
