//===- EstimatePass.h - A conserved flow for every function -----*- C++ -*-===//
//
// Samples cover only the hot few percent of a program. LLVM treats the rest as
// dead, or guesses poorly. This pass predicts every branch, combines that with
// any samples, and writes the resulting flow to the IR. See
// docs/internals/estimate.md.
//
//   opt -passes='print<linktune-estimate>'
//   opt -passes=linktune-samples,linktune-estimate -linktune-profile=P
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_ESTIMATEPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_ESTIMATEPASS_H

#include "plugin/analysis/counts/FunctionEstimate.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class EstimatePass : public llvm::PassInfoMixin<EstimatePass> {
public:
  /// What to write. If there is no profile, Counts also adds a profile summary
  /// of the estimated counts.
  enum class Output { OddsOnly, Counts };

  EstimatePass(EstimateOptions Opts, Output What) : Opts(Opts), What(What) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  EstimateOptions Opts;
  Output What;
};

/// Prints the weight of each block and edge, for one call of its function.
class EstimatePrinterPass : public llvm::PassInfoMixin<EstimatePrinterPass> {
public:
  EstimatePrinterPass(EstimateOptions Opts, llvm::raw_ostream &OS)
      : Opts(Opts), OS(OS) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  EstimateOptions Opts;
  llvm::raw_ostream &OS;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_ESTIMATEPASS_H
