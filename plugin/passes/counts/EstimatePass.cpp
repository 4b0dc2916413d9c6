//===- EstimatePass.cpp - A conserved flow for every function -------------===//

#include "plugin/passes/counts/EstimatePass.h"
#include "plugin/analysis/counts/ModuleEstimate.h"
#include "plugin/passes/WriteCounts.h"
#include "plugin/passes/counts/ModuleSummary.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-estimate"

ALWAYS_ENABLED_STATISTIC(NumEstimated, "Number of functions estimated");

static void markEstimated(const FunctionEstimate &E, bool HasCounts) {
  for (unsigned Node : E.CFG.graph().nodes()) {
    BasicBlock &BB = E.CFG.block(Node);
    setHint(*BB.getTerminator(), nullptr);
    for (Instruction &I : BB)
      if (I.isTerminator() || (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
        setEstimated(I, HasCounts && !E.Measured[Node]);
  }
}

PreservedAnalyses EstimatePass::run(Module &M, ModuleAnalysisManager &AM) {
  std::vector<FunctionEstimate> Estimates = estimateModule(M, Opts);
  NumEstimated += Estimates.size();
  bool Counts = What == Output::Counts;
  for (const FunctionEstimate &E : Estimates) {
    writeCounts(E.CFG, E.PerCall, Counts ? E.Entry : std::nullopt);
    markEstimated(E, Counts && E.Entry);
  }

  bool IsUniform = Opts.Kind == EstimateOptions::Model::Uniform;
  if (Counts && !Estimates.empty() &&
      (IsUniform || !M.getProfileSummary(/*IsCS=*/false))) {
    replaceSummary(M, toMetadata(summarise(Estimates), M.getContext()));
    refreshSummaryInfo(M, AM);
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses EstimatePrinterPass::run(Module &M, ModuleAnalysisManager &) {
  auto Number = [](double X) { return format("%.6g", X); };
  for (const FunctionEstimate &E : estimateModule(M, Opts)) {
    const Graph &G = E.CFG.graph();
    std::vector<std::string> Names = E.CFG.blockNames();
    OS << "Estimate for '" << E.CFG.function().getName() << "': entry count ";
    if (E.Entry)
      OS << Number(*E.Entry) << '\n';
    else
      OS << "unknown\n";
    for (unsigned Node : G.nodes()) {
      OS << "  " << Names[Node] << ": " << Number(E.PerCall.Node[Node])
         << (E.Measured[Node] ? " (measured)\n" : "\n");
      for (unsigned Edge : G.edges(Node))
        OS << "    -> " << Names[G.target(Edge)] << ": "
           << Number(E.PerCall.Edge[Edge]) << '\n';
      if (E.CFG.loops().isImaginedExit(Node))
        OS << "    -> (imagined exit): " << Number(E.PerCall.Exit[Node])
           << '\n';
    }
  }
  return PreservedAnalyses::all();
}
