//===- AgentData.h - What an agent keeps in its process ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_AGENTDATA_H
#define LINKTUNE_TOOLS_RECORD_LINUX_AGENTDATA_H

#include "tools/record/linux/Agent.h"

#pragma GCC visibility push(hidden)

namespace linktune::agent {

constexpr size_t PageSize = 4096, MaxThreads = 4096;

struct ThreadRecord {
  enum : int32_t { Unused = 0, Busy = -1, Vacant = -2 };
  /// The thread's ID, or one of the values above.
  std::atomic<int32_t> Id;
  /// Its timer's ID plus one, or zero if it has no timer.
  std::atomic<int32_t> Timer;
  /// The agent's alternate stack, and the top of the program's if it has one.
  void *Stack;
  std::atomic<uint64_t> TheirTop;
};

struct Data {
  /// The kernel clears this page in the child of a fork.
  struct alignas(PageSize) {
    int Process;
    /// How many threads are running agent code that makes system calls.
    std::atomic<int> Active;
    /// Whether there is a timer on the processor time of the whole process.
    std::atomic<bool> TimesItself;
    std::atomic<bool> HasThreads;
  } Own;
  /// The agent is dormant until the C library is hooked. Once retired, it has
  /// shut down and makes no more system calls.
  enum Stage { Retired, Dormant, Running };
  std::atomic<Stage> Now;
  /// The signals for which the program has handlers, those whose handlers ask
  /// for an alternate stack, and those whose masks the agent has added to.
  std::atomic<uint64_t> Handled, OnStack, Masked;
  /// The action that the C library believes it has installed for the timers'
  /// signal.
  SignalAction Theirs;
  /// The number of records in use, and the number at which to next look for
  /// threads that have exited.
  std::atomic<uint32_t> Used, NextSweep;
  ThreadRecord Threads[MaxThreads];
};
static_assert(DataOffset + sizeof(Data) <= TotalBytes);

inline Mailbox &mailbox() {
  return *at<Mailbox>(addressOf(AgentBase) + MailboxOffset);
}
inline Data &data() { return *at<Data>(addressOf(AgentBase) + DataOffset); }

/// A child of vfork shares the data, but has its own timers and signals.
inline bool ownsData() { return sys(SYS_getpid) == data().Own.Process; }

} // namespace linktune::agent

#pragma GCC visibility pop

#endif // LINKTUNE_TOOLS_RECORD_LINUX_AGENTDATA_H
