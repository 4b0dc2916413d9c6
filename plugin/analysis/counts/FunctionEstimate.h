//===- FunctionEstimate.h - A flow for one function -------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_FUNCTIONESTIMATE_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_FUNCTIONESTIMATE_H

#include "plugin/analysis/predictor/BranchPredictor.h"
#include <optional>

namespace linktune {

struct EstimateOptions {
  enum class Model { Evidence, Uniform };
  Model Kind = Model::Evidence;
  /// How often a loop repeats in the uniform model.
  double LoopWeight = 10;
};

struct FunctionEstimate {
  ControlFlow CFG;
  Flow PerCall;
  /// How often the function is called, if that can be said.
  std::optional<double> Entry = std::nullopt;
  /// Whether Entry rests on samples of the function itself.
  bool Sampled = false;
  /// For each block, whether its count is what the samples alone would give.
  std::vector<bool> Measured = {};
};

/// Samples decide where there are enough, then the weights that the source
/// asked for, then the predictor.
class FunctionEstimator {
public:
  FunctionEstimator(llvm::Module &M, EstimateOptions Opts);

  FunctionEstimate estimate(llvm::Function &F) const;

private:
  Odds prior(const ControlFlow &CFG, bool WeightsAreSamples) const;

  const EstimateOptions Opts;
  const BranchPredictor Predictor;
  /// How many samples the prior is worth. Nothing if the module's weights do
  /// not come from samples.
  std::optional<double> Strength;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_FUNCTIONESTIMATE_H
