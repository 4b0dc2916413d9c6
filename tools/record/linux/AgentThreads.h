//===- AgentThreads.h - A timer and a stack for each thread -----*- C++ -*-===//
//
// The agent's table of threads. Each thread gets a timer on its user time, and
// an alternate signal stack for the timer's handler unless it has its own.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_AGENTTHREADS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_AGENTTHREADS_H

#include "tools/record/linux/AgentData.h"

#pragma GCC visibility push(hidden)

namespace linktune::agent {

/// Some libraries start a coroutine with one of these signals. They briefly
/// make the coroutine's stack the alternate stack, and run a handler on it.
constexpr uint64_t CoroutineSignals = bitOf(SIGUSR1) | bitOf(SIGUSR2);

/// Gives a timer to the calling thread, which is new.
void startThread();
/// The same for the one thread of a new process.
void startForkedThread();

/// Stops the timer of the calling thread. Returns its record, if it has one.
ThreadRecord *pauseTicks();
/// Restarts the timer, if the thread has an alternate stack that the handler
/// can use.
void resumeTicks(ThreadRecord *Own);

void stopTimers();

/// Edits a result of sigaltstack to hide the agent's stack, which the program
/// might otherwise unmap as its own. This is needed even after the agent has
/// retired.
void hideStack(stack_t *Stack);

} // namespace linktune::agent

#pragma GCC visibility pop

#endif // LINKTUNE_TOOLS_RECORD_LINUX_AGENTTHREADS_H
