//===- FunctionEstimate.h - A flow for one function -------------*- C++ -*-===//
//
// Chooses the odds of each branch in a function, and solves them for a flow.
// The prior is the source's own hint, such as __builtin_expect, or else the
// branch predictor's result. Samples are combined with it as flow/Fusion.h
// describes. Weights from an instrumented profile are exact, so there the
// predictor fills in only the branches that have none.
//
// See docs/internals/estimate.md.
//
//===----------------------------------------------------------------------===//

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
  /// Whether Entry comes from the function's own profile, not from its callers.
  bool Sampled = false;
  /// For each block, whether its count is what the samples alone would give.
  std::vector<bool> Measured = {};
};

/// Estimates the functions of one module.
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
