//===- Trial.h - The steps of a trial ---------------------------*- C++ -*-===//
//
// A trial is one run of `linktune try` or `cargo linktune try`. It works in a
// copy of the project (Workspace.h), and takes these steps:
//
//  1. Check the machine with `linktune doctor`.
//  2. Build the baseline, and run the test on it (Test.h).
//  3. Build with Linktune's flags, and record the training.
//  4. Link with the profile, and with --tune try other settings (Tune.h).
//  5. Time both builds (Race.h), and compare their outputs (Outputs.h).
//  6. Write the profile and the reports (Results.h), and print a summary.
//
// A Builder does everything that depends on the project's build system.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_TRIAL_H
#define LINKTUNE_TOOLS_TRY_TRIAL_H

#include "tools/try/Builder.h"

namespace linktune::trial {

struct TrialOptions {
  std::string TrainLine, TestLine;
  /// A profile that the project already has. If it is set, nothing is recorded.
  std::string Profile;
  std::string Allocator, OutputFolder, JSONPath;
  bool Tune = false;
  double TimeLimit = 75;

  /// Checks the options in advance, so that a mistake does not fail a long
  /// trial at its end.
  llvm::Error check() const;
};

/// Runs a trial on the project in the current folder. Returns the exit status.
llvm::Expected<int>
runTrial(const TrialOptions &Opts,
         llvm::function_ref<std::unique_ptr<Builder>(Workspace &, Runner &)>
             MakeBuilder);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_TRIAL_H
