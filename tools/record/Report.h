//===- Report.h - What a recording tells its user ---------------*- C++ -*-===//
//
// Prints the progress line, and the summary at the end of a recording. Both go
// to standard error.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_REPORT_H
#define LINKTUNE_TOOLS_RECORD_REPORT_H

#include "tools/convert/Profile.h"
#include "tools/record/CodeFiles.h"
#include "tools/record/Tally.h"
#include <chrono>

namespace linktune {

/// Shows how much has been gathered, if there is a terminal to show it on.
class ProgressLine {
public:
  /// \p Unit is what is counted, in the singular.
  explicit ProgressLine(llvm::StringRef Unit) : Unit(Unit) {}

  void update(uint64_t Count);
  void erase();

private:
  llvm::StringRef Unit;
  std::chrono::steady_clock::time_point LastUpdate =
      std::chrono::steady_clock::now();
  bool Shown = false;
};

/// Says how much the profile at \p Path holds, and whether that is enough.
void printVerdict(llvm::StringRef Path, const Profile &Written,
                  const CodeFiles &Files, const Evidence &Gathered,
                  const RunTimes &Times);

/// Says why a recording gave a profile with no functions, and what to do.
llvm::Error explainEmptyProfile(const Profile &Empty, const CodeFiles &Files,
                                const Evidence &Gathered, bool IsLive);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_REPORT_H
