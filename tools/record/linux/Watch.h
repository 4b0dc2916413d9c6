//===- Watch.h - A thread and its tick event --------------------*- C++ -*-===//
//
// Brings about a thread's ticks, and keeps account of the time between them. A
// watch is either armed, and then its tick is awaited, or at rest
// (Countdown.h).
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
  /// The tick has come. Returns the time for which it stands.
  Span onTick();

  /// Returns the user time since this was last called. Say that two ticks came
  /// at a mean period of 10 ms, after 40 ms of processor time. Then half of
  /// that time is user time, and so is half of the time that no tick covered.
  double takeUserTime();

  /// A main thread's event stops counting for good if another thread of the
  /// process calls exec, or if the new program is set-user-ID.
  bool hasLapsed();

  const ThreadInfo Thread;

private:
  Countdown::Reading read() const { return {now(), threadClock(Thread.Id)}; }

  Countdown Next;
  std::optional<TickEvent> Event;
  double RestEnd = 0;
  /// The event's count, which includes system time, at its last tick.
  double CountAtTick = 0;
  /// The sums over all ticks: of the time while the event was armed, and of all
  /// the time.
  Span Armed = {0, 0}, Ticked = {0, 0};
  /// The processor time in rests since the last tick.
  double Rested = 0;
  /// How much sooner than a period the first tick comes. That makes up for the
  /// time of all the watches that end before their next tick.
  double HeadStart;
  /// The user time that has been taken.
  double Taken = 0;
  const double FirstClock = threadClock(Thread.Id);
  /// The event's count and the thread's clock when hasLapsed() last looked.
  double CountAtLook = -1, ClockAtLook = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_WATCH_H
