//===- Outside.h - Where the time outside the program went ------*- C++ -*-===//
//
// A burst starts where a timer found the thread, so its start is a sample of
// time. The returns that follow it, and match no call, are its call stack. The
// first of them that leads to the program's own code names the calling line.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_OUTSIDE_H
#define LINKTUNE_TOOLS_RECORD_OUTSIDE_H

#include "tools/record/CodeFiles.h"
#include "tools/record/Tally.h"

namespace linktune {

/// Lists the library functions that took much of the time, and their callers.
void printOutsideTime(llvm::raw_ostream &OS, const StackSamples &Samples,
                      CodeFiles &Files);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_OUTSIDE_H
