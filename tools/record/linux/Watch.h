//===- Watch.h - A thread and its tick event --------------------*- C++ -*-===//
//
// Schedules one thread's ticks, and estimates the user time that each
// represents. A watch is either armed, with a perf event open and a tick
// expected, or resting with no event (Countdown.h).
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_WATCH_H
#define LINKTUNE_TOOLS_RECORD_LINUX_WATCH_H

#include "tools/record/Countdown.h"
#include "tools/record/linux/Threads.h"
#include "tools/record/linux/TickEvent.h"
#include <optional>

namespace linktune {

/// All times are in seconds.
class Watch {
public:
  /// The first tick is \p First away, and later ones will be \p Period apart.
  Watch(ThreadInfo Thread, double First, double Period);

  /// Sets the user time to the next tick. Then call rest(), or else arm().
  void start(double UserTime, double Period) { Next.start(UserTime, Period); }

  /// Closes the event until restEnd(), unless the tick is near. Returns whether
  /// it did.
  bool rest();
  double restEnd() const { return RestEnd; }
  /// Ends a rest. Then call rest(), or else open() and arm().
  void wake();

  /// Opens the event, which will signal the thread \p Receiver. Sets errno if
  /// it fails.
  bool open(pid_t Receiver);
  /// The si_fd of its ticks, unless it is at rest.
  std::optional<int> eventId() const;
  void arm();

  struct Span {
    double UserTime, ProcessorTime;
  };
  /// Call this when the tick has come. Returns the time that it represents.
  Span onTick();

  /// Returns the estimated user time since this was last called. The thread's
  /// clock includes system time, so the ticks give the ratio. For example, if
  /// two ticks at a mean period of 10 ms took 40 ms of processor time, then
  /// half of that was user time. The same ratio is assumed for time that no
  /// tick covered.
  double takeUserTime();

  /// Whether the event has stopped counting. That happens to a main thread's
  /// event if another thread of the process calls exec, or if the new program
  /// is set-user-ID.
  bool hasLapsed();

  const ThreadInfo Thread;

private:
  Countdown::Reading read() const { return {now(), threadClock(Thread.Id)}; }

  Countdown Next;
  std::optional<TickEvent> Event;
  double RestEnd = 0;
  /// The event's count, which includes system time, at its last tick.
  double CountAtTick = 0;
  /// Totals over all ticks so far. Armed covers only the time when the event
  /// was armed, and Ticked includes the rests.
  Span Armed = {0, 0}, Ticked = {0, 0};
  /// The processor time in rests since the last tick.
  double Rested = 0;
  /// How much less than a full period the first tick takes. It is added to that
  /// tick's processor time, to make up for all the threads that exit before
  /// their next tick.
  double HeadStart;
  /// The user time that takeUserTime() has already accounted for.
  double Taken = 0;
  const double FirstClock = threadClock(Thread.Id);
  /// The event's count and the thread's clock when hasLapsed() last looked.
  double CountAtLook = -1, ClockAtLook = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_WATCH_H
