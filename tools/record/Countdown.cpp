//===- Countdown.cpp - A thread's time to its next tick -------------------===//

#include "tools/record/Countdown.h"
#include <algorithm>
#include <utility>

using namespace linktune;

/// A running thread's clock lags by up to one kernel tick, so a shorter rest
/// could not be measured.
constexpr double ShortestRest = 0.01;
/// A thread that runs for a smaller share of the time has too few context
/// switches for an open event to matter.
constexpr double IdleShare = 0.02;

void Countdown::start(double UserTime, double NewPeriod) {
  Left = UserTime;
  Worth = Period = NewPeriod;
  IsIdle = false;
}

bool Countdown::shouldRest() const {
  return !IsIdle && Left > std::max(Period / 4, ShortestRest);
}

double Countdown::rest(Reading Now) {
  RestStart = Now;
  return Now.Wall + Left - Period / 6;
}

double Countdown::wake(Reading Now, double UserShare) {
  double Used = std::max(Now.Processor - RestStart.Processor, 0.0);
  IsIdle = Used < IdleShare * (Now.Wall - RestStart.Wall);
  Left -= Used * UserShare;
  // The recorder may be late in ending a rest.
  if (Left < 0)
    Worth -= std::exchange(Left, 0);
  return Used;
}
