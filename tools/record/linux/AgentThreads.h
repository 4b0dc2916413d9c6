//===- AgentThreads.h - A timer and a stack for each thread -----*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_AGENTTHREADS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_AGENTTHREADS_H

#include "tools/record/linux/AgentData.h"

#pragma GCC visibility push(hidden)

namespace linktune::agent {

/// Libraries start a coroutine with one of these. They set its stack as the
/// alternate one for a moment, and run a handler there.
constexpr uint64_t CoroutineSignals = bitOf(SIGUSR1) | bitOf(SIGUSR2);

/// Gives a timer to the calling thread, which is new.
void startThread();
/// The same for the one thread of a new process.
void startForkedThread();

/// Stops the timer of the calling thread. Returns its record, if it has one.
ThreadRecord *pauseTicks();
/// Starts it again, if the handler has a stack there.
void resumeTicks(ThreadRecord *Own);

void stopTimers();

/// The program is not shown the agent's stack, which it might take for one to
/// unmap. This holds even after the agent has retired.
void hideStack(stack_t *Stack);

} // namespace linktune::agent

#pragma GCC visibility pop

#endif // LINKTUNE_TOOLS_RECORD_LINUX_AGENTTHREADS_H
