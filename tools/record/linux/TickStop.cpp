//===- TickStop.cpp - Stops one thread at a perf event's tick -------------===//

#include "tools/record/linux/TickStop.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/linux/Signals.h"
#include "tools/record/linux/TickEvent.h"

using namespace llvm;
using namespace linktune;

/// How long to stay attached for the tick. It lets a server finish a wait.
constexpr double UsualPatience = 0.001;
/// The same for a thread that may be sent SIGCHLD meanwhile.
constexpr double ShortPatience = 0.00005;
/// How long to wait for a thread that wants only a processor, or is in an exec.
constexpr double LongPatience = 1;

/// The kernel sends SIGIO in place of a real-time signal that it cannot queue.
static bool hasRoomForSignal(StringRef Status) {
  constexpr uint64_t Margin = 256;
  uint64_t Limit = 0;
  Status.split("SigQ:").second.split('/').second.consumeInteger(10, Limit);
  return fieldOf(Status, "SigQ") + Margin < Limit;
}

/// The signal must stop the thread at once, and so must not be blocked. And it
/// is delivered after all if the recorder dies at the stop.
static std::optional<int> chooseSignal(StringRef Status, uint64_t EverBlocked) {
  uint64_t Caught = fieldOf(Status, "SigCgt", 16),
           Ignored = fieldOf(Status, "SigIgn", 16);
  // The C library's handler checks who sent it.
  if ((Caught | Ignored) & ~fieldOf(Status, "SigBlk", 16) &
          bitOf(LibrarySignal) &&
      hasRoomForSignal(Status))
    return LibrarySignal;
  for (int Signal : {SIGURG, SIGWINCH})
    if (!((EverBlocked | Caught) & bitOf(Signal)))
      return Signal;
  return std::nullopt;
}

/// Whether a child's exit would send \p T a signal that only a tracee gets.
static bool mayGetIgnoredChildSignal(ThreadInfo T, StringRef Status) {
  for (StringRef Set : {"SigBlk", "SigIgn", "SigCgt"})
    if (fieldOf(Status, Set, 16) & bitOf(SIGCHLD))
      return false;
  return any_of(childrenOf(T.Process, T.Id), [](pid_t Child) {
    return !is_contained({'Z', 'X', '\0'}, stateOf(Child, Child));
  });
}

static std::optional<Tracee> awaitFor(double Seconds) {
  double Deadline = now() + Seconds;
  return Tracee::await([&] { return now() > Deadline; });
}

/// Waits for the tick for \p Patience, and longer if the thread has had no
/// processor in that time.
static std::optional<Tracee> awaitTick(ThreadInfo T, const TickEvent &Event,
                                       double Delay, double Patience) {
  for (double Deadline = now() + LongPatience;;) {
    std::optional<Tracee> Thread = awaitFor(Delay + Patience);
    if (Thread || now() > Deadline ||
        Event.count() > 2 * Delay + ShortPatience ||
        !is_contained({'R', 't'}, stateOf(T.Process, T.Id)))
      return Thread;
  }
}

/// Waits until any exec of the tracee \p Thread has settled its credentials. An
/// attempt to attach does that, and then fails.
static void awaitCredentials(pid_t Thread) { Tracee::attach(Thread); }

Expected<std::optional<Tracee>> linktune::stopAtTick(ThreadInfo T, double Delay,
                                                     uint64_t &EverBlocked) {
  std::string Status = readProc(T.Id, "status");
  if (Status.empty())
    return std::nullopt;
  // The kernel keeps an ignored signal for a tracee. If that is stopped, it
  // wakes another thread to take the signal, and so breaks that one's call.
  bool ExpectsChild = mayGetIgnoredChildSignal(T, Status);
  if (ExpectsChild && fieldOf(Status, "Threads") > 1)
    return createStringError(
        "a thread was left alone while it had a child, whose exit would have "
        "interrupted another thread; record the program as a command");
  EverBlocked |= fieldOf(Status, "SigBlk", 16);
  std::optional<int> Signal = chooseSignal(Status, EverBlocked);
  if (!Signal)
    return createStringError(
        "a thread blocks or handles every signal that could stop it without "
        "harm; record the program as a command");

  std::optional<sys::fs::UniqueID> Program = programOf(T.Id);
  TickEvent Event(T.Id, T.Id, *Signal);
  if (!Event || !Tracee::attach(T.Id)) {
    if (errno == ESRCH)
      return std::nullopt;
    return systemError(CannotTrace);
  }
  Event.arm(Delay);
  std::optional<Tracee> Thread =
      awaitTick(T, Event, Delay, ExpectsChild ? ShortPatience : UsualPatience);
  Event.disarm();
  // An exec that has lost its privilege must be seen to its end, and repeated.
  if (!Thread) {
    awaitCredentials(T.Id);
    Thread = awaitFor(programOf(T.Id) == Program ? 0 : LongPatience);
  }

  if (Thread && Thread->signal() == Signal &&
      Event.sent(Thread->signalInfo())) {
    Thread->dropSignal();
    return Thread;
  }
  if (Thread && Thread->isAtExec() &&
      losesPrivilege(procPath(Thread->id(), "exe")))
    repeatExec(Thread->id());
  return std::nullopt;
}
