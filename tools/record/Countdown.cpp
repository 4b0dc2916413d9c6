//===- Countdown.cpp - A thread's time to its next tick -------------------===//

#include "tools/record/Countdown.h"
#include <algorithm>
#include <cmath>

using namespace linktune;

/// A running thread's clock is behind by up to one of the kernel's ticks.
constexpr double ShortestRest = 0.01;
constexpr double LongestRest = 2;
constexpr unsigned TicksAfterOversleeping = 16;

void Countdown::start(double UserTime, double NewPeriod) {
  Left = UserTime;
  Restless -= Restless > 0;
  Worth = Period = NewPeriod;
}

bool Countdown::shouldRest() const {
  return !Restless && Left > std::max(Period / 4, ShortestRest);
}

double Countdown::rest(Reading Now) {
  RestStart = Now;
  return Now.Wall + std::min((Left - Period / 6) / Speed, LongestRest);
}

double Countdown::wake(Reading Now, double UserShare) {
  double Used = std::max(Now.Processor - RestStart.Processor, 0.0);
  Speed = std::max({Used * UserShare / (Now.Wall - RestStart.Wall), Speed / 4,
                    Period / 16 / LongestRest});
  Left -= Used * UserShare;
  if (Left < 0) {
    double SleptThrough = std::ceil(-Left / Period) * Period;
    Left += SleptThrough;
    Worth += SleptThrough;
    Restless = TicksAfterOversleeping;
  }
  return Used;
}
