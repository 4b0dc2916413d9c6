//===- Threads.h - The threads of a family of processes ---------*- C++ -*-===//
//
// Finds threads and child processes by reading /proc. ptrace could report them
// too, but only if the recorder stayed attached.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_THREADS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_THREADS_H

#include "tools/record/CPUTime.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include <optional>
#include <sched.h>
#include <sys/types.h>
#include <vector>

namespace linktune {

struct ThreadInfo {
  pid_t Process, Id;
};

/// The letter that `ps` shows, or zero if there is no such thread.
char stateOf(pid_t Process, pid_t Thread);

/// Whether the thread exists and still has an address space, which it loses
/// while exiting.
bool hasMemory(pid_t Thread);

/// The file that it runs, if that can be seen.
std::optional<llvm::sys::fs::UniqueID> programOf(pid_t Thread);

/// A field of /proc/\p Thread/status, or zero.
uint64_t statusNumber(pid_t Thread, llvm::StringRef Name);

inline pid_t tracerOf(pid_t Thread) {
  return statusNumber(Thread, "TracerPid");
}

uid_t effectiveUserOf(pid_t Thread);

/// In clock ticks since the machine started.
uint64_t startTimeOf(pid_t Process);

/// The processes that one thread has started or adopted.
std::vector<pid_t> childrenOf(pid_t Process, pid_t Thread);

std::vector<ThreadInfo> threadsOf(pid_t Process);

/// Every thread of \p Processes and of their descendants, except the recorder
/// and its descendants.
std::vector<ThreadInfo> findThreads(std::vector<pid_t> Processes);

/// The seconds of processor time that a thread has used, or zero if the kernel
/// does not say. It is exact only for a stopped thread.
double threadClock(pid_t Thread);

/// The same for a whole process.
double processClock(pid_t Process);

/// What a process and its descendants have used, in whole clock ticks. One that
/// has exited counts if another of them has waited for it.
CPUTime familyTime(pid_t Process);

/// Pins the calling thread to the processor that a stopped thread leaves idle,
/// so that the recorder does not displace another thread.
class Visit {
public:
  explicit Visit(ThreadInfo Host);
  Visit(const Visit &) = delete;
  ~Visit();

  /// Gives the processor back, by moving to another if there is one.
  void leave();

private:
  cpu_set_t Allowed, Others;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_THREADS_H
