//===- Options.h - What the user asked for ----------------------*- C++ -*-===//
//
// Linktune's options as one value, which lto/CommandLine.cpp fills in. No pass
// reads a global option. No setting comes from the environment either, because
// the ThinLTO cache's key would not cover it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_OPTIONS_H
#define LINKTUNE_LTO_PLAN_OPTIONS_H

#include "plugin/analysis/counts/FunctionEstimate.h"
#include "plugin/analysis/inlining/FunctionProperties.h"
#include "plugin/flow/PlainImports.h"
#include <string>

namespace linktune {

struct Options {
  /// The profile for passes that opt runs. A link or a compile has its own.
  std::string ProfilePath;

  // The parts that -linktune-disable has left on.
#define PART(FIELD, NAME, EFFECT) bool FIELD = true;
#include "lto/plan/Parts.def"

  bool AuditWeights = false;
  bool PrintPlan = false;

  /// If this process is one job of a distributed link, what `linktune backend`
  /// knows about that link.
  enum class JobsLink { None, Unknown, Ordinary };
  JobsLink OneJob = JobsLink::None;

  /// The share by which inlining hot calls may grow the program.
  double InlineBudget = 0.08;

  PlainImportRule Imports;

  EstimateOptions Estimation;
  /// How much of the estimate a link with no profile acts on.
  enum class Unprofiled { Nothing, Odds, Counts };
  Unprofiled WithoutProfile = Unprofiled::Odds;

  PropertyOptions Properties;

  /// Whether the output, including its debug information, must be what LLVM
  /// would make without Linktune.
  bool leavesAlone(bool HasSamples) const {
    return !HasSamples && WithoutProfile == Unprofiled::Nothing;
  }
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_OPTIONS_H
