//===- Transfers.h - Keeps stops away from large transfers ------*- C++ -*-===//
//
// A blocking write of more than its pipe or socket holds returns short if the
// thread is asked to stop meanwhile. That cannot be put right afterwards in a
// way that would survive the recorder's death, and the kernel does not say
// whether a running thread is in a system call. So a thread that makes such
// transfers is stopped only when it has been seen to compute for a while, and
// the Sampler then keeps it attached, so as to know when it is in a call.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_TRANSFERS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_TRANSFERS_H

#include "tools/record/linux-x86/Threads.h"
#include <array>

namespace linktune {

struct SystemCall {
  uint64_t Number;
  std::array<uint64_t, 6> Arguments;
};

/// Whether \p Call, made by \p Thread, is large enough to have to wait part of
/// the way through, and may wait.
bool isLargeTransfer(pid_t Thread, const SystemCall &Call);

/// Whether the thread is asleep in such a call.
bool sleepsInLargeTransfer(ThreadInfo T);

/// Whether its writes so far were so large that they may be such calls.
bool writesInBulk(ThreadInfo T);

/// Tells a thread that computes from one that is in a transfer, which sleeps
/// each time that it has filled the buffer.
class Watch {
public:
  explicit Watch(ThreadInfo Thread);

  enum Finding { Undecided, Computes, Sleeps };
  Finding look() const;

  ThreadInfo thread() const { return Thread; }

private:
  ThreadInfo Thread;
  uint64_t TimesSlept;
  double Clock, Expiry;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_TRANSFERS_H
