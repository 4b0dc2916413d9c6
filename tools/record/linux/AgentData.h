//===- AgentData.h - What an agent keeps in its process ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_AGENTDATA_H
#define LINKTUNE_TOOLS_RECORD_LINUX_AGENTDATA_H

#include "tools/record/linux/Agent.h"

#pragma GCC visibility push(hidden)

namespace linktune::agent {

constexpr size_t PageSize = 4096, MaxThreads = 4096;

struct ThreadRecord {
  enum : int32_t { Unused = 0, Busy = -1, Vacant = -2 };
  /// The thread's number, or one of the above.
  std::atomic<int32_t> Id;
  /// One more than the number of its timer, or zero.
  std::atomic<int32_t> Timer;
  /// The agent's alternate stack, and the top of the program's if it has one.
  void *Stack;
  std::atomic<uint64_t> TheirTop;
};

struct Data {
  /// The kernel clears this page in the child of a fork.
  struct alignas(PageSize) {
    int Process;
    /// How many threads are in the midst of the agent's system calls.
    std::atomic<int> Active;
    /// Whether there is a timer on the processor time of the whole process.
    std::atomic<bool> TimesItself;
    std::atomic<bool> HasThreads;
  } Own;
  /// Dormant until the C library is hooked. A retired agent makes no more
  /// system calls.
  enum Stage { Retired, Dormant, Running };
  std::atomic<Stage> Now;
  /// The signals for which the program has handlers, those whose handlers ask
  /// for an alternate stack, and those whose masks the agent has added to.
  std::atomic<uint64_t> Handled, OnStack, Masked;
  /// What the C library takes to be the action of the timers' signal.
  SignalAction Theirs;
  /// The records in use, and at how many to look for threads that have gone.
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
