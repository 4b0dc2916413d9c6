//===- TickStop.h - Stops one thread at a perf event's tick -----*- C++ -*-===//
//
// A traced thread stops at each signal, even at one that it ignores. So the
// recorder attaches, has a tick send the thread a signal that would do it no
// harm, and drops the signal at the stop.
//
// Between attaching and the tick the thread runs on, for some tens of
// microseconds. Tracing changes two things in that time: an ignored signal
// interrupts a system call, and an exec gains no privilege.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_TICKSTOP_H
#define LINKTUNE_TOOLS_RECORD_LINUX_TICKSTOP_H

#include "tools/record/linux/Threads.h"
#include "tools/record/linux/Tracee.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Stops \p T when it has run for \p Delay seconds more. Gives nothing if it
/// does not come to that soon, and an error if it must not or cannot be traced.
/// The caller is a Worker, and must end at once if there is no tracee.
///
/// \p EverBlocked gathers the signals that the thread has been seen to block.
llvm::Expected<std::optional<Tracee>> stopAtTick(ThreadInfo T, double Delay,
                                                 uint64_t &EverBlocked);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_TICKSTOP_H
