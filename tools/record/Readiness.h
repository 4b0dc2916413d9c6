//===- Readiness.h - Whether this machine can record ------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_READINESS_H
#define LINKTUNE_TOOLS_RECORD_READINESS_H

#include "llvm/Support/Error.h"

namespace linktune {

/// Tries all that recording needs: the processor, permission to trace, and the
/// sandbox. The error says what is wrong and how to put it right.
llvm::Error checkRecorder();

/// Tries the perf event that stops the threads of a running process.
llvm::Error checkPerfEvents();

/// Whether this user may trace more than the recorder's own descendants.
bool mayTraceStrangers();

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_READINESS_H
