//===- Threads.h - The threads of a family of processes ---------*- C++ -*-===//
//
// Finds threads and child processes in /proc, so that the program need not stay
// attached in order that they be reported.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_THREADS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_THREADS_H

#include <sys/types.h>
#include <vector>

namespace linktune {

struct ThreadInfo {
  pid_t Process, Id;
};

/// Whether it is on a processor, or waiting for one.
bool isRunning(pid_t Process, pid_t Thread);
bool isTraced(pid_t Thread);

/// The processes that one thread has started or adopted.
std::vector<pid_t> childrenOf(pid_t Process, pid_t Thread);

/// Every thread of \p Processes and of their descendants.
std::vector<ThreadInfo> findThreads(std::vector<pid_t> Processes);

/// The seconds of processor time that a thread has used, or zero if the kernel
/// does not say. It is exact only for a stopped thread.
double threadClock(pid_t Thread);

/// The same for a whole process.
double processClock(pid_t Process);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_THREADS_H
