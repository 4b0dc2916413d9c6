//===- Watch.cpp - A thread and its tick event ----------------------------===//

#include "tools/record/linux/Watch.h"
#include "tools/record/linux/Signals.h"
#include <cmath>

using namespace linktune;

static double userShareOf(Watch::Span S) {
  return S.UserTime < S.ProcessorTime ? S.UserTime / S.ProcessorTime : 1;
}

Watch::Watch(ThreadInfo Thread, double First, double Period)
    : Thread(Thread), HeadStart(Period - First) {
  start(First, Period);
}

bool Watch::rest() {
  if (!Next.shouldRest())
    return false;
  Event.reset();
  RestEnd = Next.rest(read());
  return true;
}

void Watch::wake() { Rested += Next.wake(read(), userShareOf(Armed)); }

bool Watch::open(pid_t Receiver) {
  TickEvent Opened(Thread.Id, Receiver, LibrarySignal);
  if (!Opened)
    return false;
  Event = std::move(Opened);
  CountAtTick = 0;
  CountAtLook = -1;
  return true;
}

std::optional<int> Watch::eventId() const {
  return Event ? std::optional(Event->id()) : std::nullopt;
}

void Watch::arm() {
  if (Event)
    Event->arm(Next.left());
}

Watch::Span Watch::onTick() {
  double Count = Event ? Event->count() : CountAtTick;
  double Used = Count - std::exchange(CountAtTick, Count);
  Armed.UserTime += Next.left();
  Armed.ProcessorTime += Used;
  Used += std::exchange(Rested, 0);
  Ticked.UserTime += Next.worth();
  Ticked.ProcessorTime += Used;
  return {Next.worth(), Used + std::exchange(HeadStart, 0)};
}

double Watch::takeUserTime() {
  double Uncovered =
      std::max(threadClock(Thread.Id) - FirstClock - Ticked.ProcessorTime, 0.0);
  double Total = Ticked.UserTime + Uncovered * userShareOf(Ticked);
  return std::max(Total - std::exchange(Taken, Total), Next.worth() / 2);
}

bool Watch::hasLapsed() {
  if (!Event || Thread.Id != Thread.Process)
    return false;
  constexpr double Noticeable = 0.02;
  double Count = Event->count(), Clock = threadClock(Thread.Id);
  if (std::exchange(CountAtLook, Count) != Count)
    ClockAtLook = Clock;
  return std::abs(Clock - ClockAtLook) > Noticeable;
}
