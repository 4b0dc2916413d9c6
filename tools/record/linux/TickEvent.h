//===- TickEvent.h - A perf event that ticks in user code -------*- C++ -*-===//
//
// A cpu-clock software event, which needs no hardware counters. It counts one
// thread's processor time, and raises an interrupt at the end of each period.
// If that finds the thread in user code, the event sends a signal. If not, it
// waits for another period.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_TICKEVENT_H
#define LINKTUNE_TOOLS_RECORD_LINUX_TICKEVENT_H

#include "tools/record/linux/System.h"

namespace linktune {

/// All times are in seconds.
class TickEvent {
public:
  /// The ticks of \p Thread will send \p Signal to the thread \p Receiver.
  TickEvent(pid_t Thread, pid_t Receiver, int Signal);

  /// False, with errno set, if the event could not be opened.
  explicit operator bool() const { return bool(File); }

  /// Asks for one tick. The last one must have come.
  void arm(double Period);
  /// When this returns, the tick has been sent or never will be.
  void disarm();

  /// The processor time that the thread has used while the event was armed.
  double count() const;

  /// The si_fd of its signals.
  int id() const { return *File; }
  bool sent(const siginfo_t &Info) const {
    return isTick(Info) && Info.si_fd == id();
  }
  /// The code should be POLL_HUP, but some kernels can overwrite it with
  /// POLL_IN.
  static bool isTick(const siginfo_t &Info) {
    return Info.si_code == POLL_HUP || Info.si_code == POLL_IN;
  }

private:
  Descriptor File;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_TICKEVENT_H
