//===- Threads.h - The threads of a family of processes ---------*- C++ -*-===//
//
// Finds threads and child processes in /proc, so that the program need not stay
// attached in order that they be reported.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_THREADS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_THREADS_H

#include "llvm/ADT/StringRef.h"
#include <sys/types.h>
#include <vector>

namespace linktune {

struct ThreadInfo {
  pid_t Process, Id;
};

/// The letter that `ps` shows, or zero if there is no such thread.
char stateOf(pid_t Process, pid_t Thread);

/// Whether it is on a processor, or waiting for one.
inline bool isRunning(pid_t Process, pid_t Thread) {
  return stateOf(Process, Thread) == 'R';
}

/// A field of /proc/\p Thread/status, or zero.
uint64_t statusNumber(pid_t Thread, llvm::StringRef Name);

inline pid_t tracerOf(pid_t Thread) {
  return statusNumber(Thread, "TracerPid");
}

/// In clock ticks since the machine started.
uint64_t startTimeOf(pid_t Process);

/// The processes that one thread has started or adopted.
std::vector<pid_t> childrenOf(pid_t Process, pid_t Thread);

std::vector<ThreadInfo> threadsOf(pid_t Process);

/// Every thread of \p Processes and of their descendants, but for the recorder
/// and its own.
std::vector<ThreadInfo> findThreads(std::vector<pid_t> Processes);

/// The seconds of processor time that a thread has used, or zero if the kernel
/// does not say. It is exact only for a stopped thread.
double threadClock(pid_t Thread);

/// The same for a whole process.
double processClock(pid_t Process);

/// The processor on which a thread last ran.
unsigned processorOf(ThreadInfo T);

/// The seconds for which a thread has waited for a processor.
double timeQueued(pid_t Thread);

/// Of the time in which a thread was ready to run, the share in which it did.
double shareOnProcessor(pid_t Thread);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_THREADS_H
