//===- Readiness.h - Whether this machine can record ------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_READINESS_H
#define LINKTUNE_TOOLS_RECORD_READINESS_H

#include "llvm/Support/Error.h"

namespace linktune {

/// Whether look-ahead is built in. If not, the timer is the default method.
bool hasLookAhead();

// Each error says what is wrong and how to put it right.

/// Tries the processor, permission to trace, and the sandbox.
llvm::Error checkLookAhead();

/// Tries to take samples through perf events.
llvm::Error checkTimer();

/// Tries the perf event by which look-ahead stops a running process.
llvm::Error checkPerfEvents();

/// Whether this user may trace more than the recorder's own descendants.
bool mayTraceStrangers();

/// Whether a set-user-ID program gains its privileges even if this process
/// traces its exec.
bool isTrustedTracer();

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_READINESS_H
