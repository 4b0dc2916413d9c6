//===- Outside.h - Where the time outside the program went ------*- C++ -*-===//
//
// Attributes the time spent in libraries to the functions that the program
// called, and to the lines that called them.
//
// The input is a set of call stacks, each with the time that it represents. A
// burst starts where a timer found the thread, so its start is a sample of
// time, and the returns in it that match no call give its stack. The timer
// method unwinds its samples instead. In either case, the innermost frame in
// the program's own code is the calling line.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_OUTSIDE_H
#define LINKTUNE_TOOLS_RECORD_OUTSIDE_H

#include "tools/record/CPUTime.h"
#include "tools/record/CodeFiles.h"
#include "tools/record/Tally.h"

namespace linktune {

/// A total time, and its breakdown by name.
struct TimeAccount {
  TimeSamples Total;
  std::map<std::string, TimeAccount> Parts;
};

/// Where a recording's CPU time went. Samples are taken only in user code, so
/// they divide the user time of \p Used, and the kernel has the rest.
class TimeBreakdown {
public:
  TimeBreakdown(const StackSamples &Samples, CodeFiles &Files, CPUTime Used);

  const RunTimes &times() const { return Times; }

  /// Lists the library functions that took much of the time, and their callers.
  void printOutside(llvm::raw_ostream &OS) const;

private:
  RunTimes Times;
  /// By the function that the program called, and then by the calling line.
  TimeAccount Outside;
  /// In the same units as the samples' seconds, not the kernel's accounting.
  double User = 0, Kernel = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_OUTSIDE_H
