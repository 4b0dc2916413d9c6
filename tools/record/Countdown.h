//===- Countdown.h - A thread's time to its next tick -----------*- C++ -*-===//
//
// With --pid, a tick comes from a perf event on the thread. An event costs its
// thread over a microsecond at each context switch, and in a busy server that
// adds up to more than all its bursts. So where ticks are far apart, the event
// is open only for the last quarter of the period.
//
// Until then the countdown "rests": it has no event, and just reads the
// thread's clock now and then. With a period of 120 ms, it rests for 100 ms of
// wall time. If the thread ran for all of that, 20 ms are left and the event is
// opened. If it ran for half, 70 ms are left, and the countdown rests for
// another 50 ms.
//
// A rest is never long enough for the thread to reach its tick. A thread that
// hardly runs would thus be polled for ever, so it gets its event after one
// rest.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_COUNTDOWN_H
#define LINKTUNE_TOOLS_RECORD_COUNTDOWN_H

namespace linktune {

/// All times are in seconds.
class Countdown {
public:
  /// The wall-clock time and the thread's processor time, at one moment.
  struct Reading {
    double Wall, Processor;
  };

  /// The next tick is \p UserTime away, and ticks are \p Period apart on
  /// average.
  void start(double UserTime, double Period);

  /// Whether it is too early to set the timer.
  bool shouldRest() const;

  /// Begins a rest, and returns the wall-clock time at which to end it.
  double rest(Reading Now);

  /// Ends a rest, in which \p UserShare of the thread's time was in user code.
  /// Returns the processor time that it used.
  double wake(Reading Now, double UserShare);

  /// The user time to the next tick.
  double left() const { return Left; }

  /// The user time that the next tick will represent.
  double worth() const { return Worth; }

private:
  double Left = 0, Period = 0, Worth = 0;
  Reading RestStart = {0, 0};
  bool IsIdle = false;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_COUNTDOWN_H
