//===- Options.h - What the user asked for ----------------------*- C++ -*-===//
//
// No pass reads a global, and no setting comes from the environment, which the
// ThinLTO cache cannot see.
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

  /// The parts that -linktune-disable has left on.
  bool Summary = true;
  bool Rematch = true;
  bool Estimate = true;
  bool Inline = true;
  bool Weights = true;
  bool Library = true;
  bool FreeLists = true;
  bool Dispatch = true;
  bool Selects = true;
  bool Truncate = true;
  bool Shrink = true;
  bool Align = true;

  bool AuditWeights = false;
  bool PrintPlan = false;

  /// What `linktune backend` says of the link whose one job this process runs.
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

  /// Whether a link is to be LLVM's own, down to its debug information.
  bool leavesAlone(bool HasSamples) const {
    return !HasSamples && WithoutProfile == Unprofiled::Nothing;
  }
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_OPTIONS_H
