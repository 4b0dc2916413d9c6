//===- TickStop.h - Stops one thread at a perf event's tick -----*- C++ -*-===//
//
// A traced thread stops at every signal, even one that it ignores. So the
// recorder attaches, arms a perf event to send the thread a harmless signal at
// its next tick, and discards that signal when the thread stops.
//
// Between attaching and the tick, the thread runs on, usually for some tens of
// microseconds. Tracing changes two things in that time: an ignored signal
// interrupts a system call, and an exec gains no privileges unless the recorder
// is a trusted tracer. Such an exec is repeated, but one that begins just as
// the recorder detaches cannot be seen.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_TICKSTOP_H
#define LINKTUNE_TOOLS_RECORD_LINUX_TICKSTOP_H

#include "tools/record/linux/Threads.h"
#include "tools/record/linux/TickEvent.h"
#include "tools/record/linux/Tracee.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Stops \p T when it has run for \p Delay more seconds. Returns nothing if
/// that does not happen soon, and an error if the thread must not or cannot be
/// traced. The caller must be a Worker, and must exit at once if no tracee is
/// returned, because only that detaches a running thread.
///
/// \p EverBlocked gathers the signals that the thread has been seen to block.
/// Closing an event can block, so if the thread is left running, \p Event is
/// left for the caller to close once the Worker has exited.
llvm::Expected<std::optional<Tracee>>
stopAtTick(ThreadInfo T, double Delay, uint64_t &EverBlocked,
           std::optional<TickEvent> &Event);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_TICKSTOP_H
