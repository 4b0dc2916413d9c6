//===- Rates.h - How often the timers sample --------------------*- C++ -*-===//
//
// A short run needs dense samples, and a long run should not pay for them
// throughout. But the kernel cannot change the period of a timer that other
// threads have inherited, so there are two timers. The steady timer runs
// throughout, and its samples have a copy of the stack. The dense timer adds
// samples with only an address, and is closed when the recording's allowance is
// spent.
//
// For example, if a sample costs 7 microseconds, a command gets 40,009 samples
// a second until it has about 143,000, and 2,477 a second after that.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_RATES_H
#define LINKTUNE_TOOLS_RECORD_TIMER_RATES_H

#include "tools/record/Pacer.h"

namespace linktune {

struct Rates {
  /// Samples per second of a thread's processor time. Dense is zero if that
  /// timer is not needed.
  double Steady, Dense;
  /// After this many samples, which may be infinite, the dense timer ends.
  double DenseSamples;
};

/// \p Cost is the seconds that a sample takes from its thread, and \p MaxRate
/// is the highest rate that the kernel allows.
Rates chooseRates(const Budget &Limits, double Cost, double MaxRate);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_RATES_H
