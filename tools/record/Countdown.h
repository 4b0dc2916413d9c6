//===- Countdown.h - A thread's time to its next tick -----------*- C++ -*-===//
//
// A timer on a thread costs it over a microsecond at each context switch, which
// for a busy server is more than all its bursts. So where ticks are far apart,
// the timer is set only for the last quarter of the way. Until then the
// countdown rests, and now and then reads the thread's clock.
//
// A rest is never long enough for the thread to reach its tick. One that hardly
// runs would thus be looked at for ever, and has its timer set at once instead.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_COUNTDOWN_H
#define LINKTUNE_TOOLS_RECORD_COUNTDOWN_H

namespace linktune {

/// All times are in seconds.
class Countdown {
public:
  /// A moment by the wall's clock, and by the thread's.
  struct Reading {
    double Wall, Processor;
  };

  /// The next tick is \p UserTime away, and ticks are \p Period apart on
  /// average.
  void start(double UserTime, double Period);

  /// Whether it is too early to set the timer.
  bool shouldRest() const;

  /// Begins a rest, and returns the time by the wall at which to end it.
  double rest(Reading Now);

  /// Ends a rest, in which \p UserShare of the thread's time was in user code.
  /// Returns the processor time that it used.
  double wake(Reading Now, double UserShare);

  /// The user time to the next tick.
  double left() const { return Left; }

  /// The user time for which that tick stands.
  double worth() const { return Worth; }

private:
  double Left = 0, Period = 0, Worth = 0;
  Reading RestStart = {0, 0};
  bool IsIdle = false;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_COUNTDOWN_H
