//===- Summary.h - What a trial found ---------------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_SUMMARY_H
#define LINKTUNE_TOOLS_TRY_SUMMARY_H

#include "tools/try/Tune.h"

namespace linktune::trial {

/// The report on one of the programs that the test runs.
struct ProgramReport {
  std::string Program, Page, Verdict;
};

struct Summary {
  RaceResult Race;
  uint64_t BaselineBytes = 0, Bytes = 0;
  /// Each program's share of the test's CPU time, the largest first.
  std::vector<std::pair<double, std::string>> Shares;
  /// Where the training spent its time, as text. It may be empty.
  std::string TrainingTime;
  Choices Chosen;
  std::vector<Attempt> Attempts;
  std::vector<ProgramReport> Reports;
  /// The saved profile, and the lines that make the build permanent.
  std::string Profile;
  std::vector<std::string> Commands;
  std::vector<std::string> Warnings;

  const Standing &optimised() const { return Race.Others[0]; }
};

void printSummary(const Summary &S, llvm::raw_ostream &OS);
/// docs/reference/json.md describes the format.
void writeJSON(const Summary &S, llvm::raw_ostream &OS);

/// Formats a list as "a, b, c and 4 more". \p Items must not be empty.
std::string listSome(llvm::ArrayRef<std::string> Items);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_SUMMARY_H
