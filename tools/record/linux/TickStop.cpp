//===- TickStop.cpp - Stops one thread at a perf event's tick -------------===//

#include "tools/record/linux/TickStop.h"
#include "tools/record/linux/Mailbox.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/linux/TickEvent.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// How long to stay attached for the tick. It lets a server finish a wait.
constexpr double UsualPatience = 0.004;
/// The same for a thread that may be sent SIGCHLD meanwhile.
constexpr double ShortPatience = 0.00005;
/// How long to wait for a stop that is sure to come.
constexpr double LongPatience = 2;

static uint64_t bitOf(int Signal) { return uint64_t(1) << (Signal - 1); }

namespace {
/// What a thread does with signals.
struct Dispositions {
  explicit Dispositions(StringRef Status)
      : Blocked(fieldOf(Status, "SigBlk", 16)),
        Ignored(fieldOf(Status, "SigIgn", 16)),
        Caught(fieldOf(Status, "SigCgt", 16)),
        Pending(fieldOf(Status, "SigPnd", 16) | fieldOf(Status, "ShdPnd", 16)) {
  }

  bool isDefault(int Signal) const {
    return !((Blocked | Ignored | Caught) & bitOf(Signal));
  }

  /// The signal must stop the thread at once, and so must not be blocked. And
  /// it is delivered after all if the recorder dies at the stop.
  int chooseSignal(const MaskHistory &Masks) const {
    // A program cannot block this one, and its handler checks who sent it.
    if ((Caught | Ignored) & ~Masks.EverBlocked & bitOf(LibrarySignal))
      return LibrarySignal;
    constexpr unsigned LooksToTrust = 32;
    for (int Signal : {SIGURG, SIGWINCH})
      if (Masks.Looks > LooksToTrust &&
          !((Masks.EverBlocked | Caught) & bitOf(Signal)))
        return Signal;
    // This one stops a tracee even if it is blocked. It comes last because it
    // cancels a request to stop that is sent in the same microsecond.
    return SIGCONT;
  }

  bool hasJobControlPending() const {
    return Pending & (bitOf(SIGSTOP) | bitOf(SIGTSTP) | bitOf(SIGTTIN) |
                      bitOf(SIGTTOU) | bitOf(SIGCONT));
  }

  uint64_t Blocked, Ignored, Caught, Pending;
};
} // namespace

static bool hasLivingChild(ThreadInfo T) {
  return any_of(childrenOf(T.Process, T.Id), [](pid_t Child) {
    return !is_contained({'Z', 'X', '\0'}, stateOf(Child, Child));
  });
}

static bool isPending(pid_t Thread, int Signal) {
  return fieldOf(readProc(Thread, "status"), "SigPnd", 16) & bitOf(Signal);
}

static std::optional<Tracee> awaitFor(double Seconds) {
  double Deadline = now() + Seconds;
  return Tracee::await([&] { return now() > Deadline; });
}

/// Moves \p Thread from the report of a SIGCONT on to the signal itself, so
/// that it can be dropped. The thread runs no instruction on the way.
static std::optional<Tracee> takeContinue(Tracee Thread) {
  uint64_t Mask = Thread.signalMask();
  Thread.setSignalMask(Mask & ~bitOf(SIGCONT));
  Thread.resume();
  std::optional<Tracee> Next = awaitFor(HUGE_VAL);
  if (Next)
    Next->setSignalMask(Mask);
  return Next;
}

/// Whether \p Thread has got so far with an exec that it has lost the privilege
/// of its new program, \p Before being its old one.
static bool isInExec(pid_t Thread, std::optional<sys::fs::UniqueID> Before) {
  // An attempt to attach waits for an exec to settle its credentials.
  Tracee::attach(Thread);
  return programOf(Thread) != Before;
}

Expected<std::optional<Tracee>>
linktune::stopAtTick(ThreadInfo T, double Delay, MaskHistory &Masks,
                     const std::atomic<bool> &IsOver) {
  std::string Status = readProc(T.Id, "status");
  Dispositions Signals(Status);
  // The kernel keeps an ignored signal for a tracee. If that is stopped, it
  // wakes another thread to take the signal, and so breaks that one's call.
  bool ExpectsChild = Signals.isDefault(SIGCHLD) && hasLivingChild(T);
  if (ExpectsChild && fieldOf(Status, "Threads") > 1)
    return createStringError(
        "a thread of a multi-threaded process was left alone while it had a "
        "child, whose exit would have interrupted another thread. Block "
        "SIGCHLD in that process to have it recorded");

  ++Masks.Looks;
  Masks.EverBlocked |= Signals.Blocked;
  int Signal = Signals.chooseSignal(Masks);
  if (Signal == SIGCONT && Signals.hasJobControlPending())
    return std::nullopt;
  std::optional<sys::fs::UniqueID> Program = programOf(T.Id);
  TickEvent Event(T.Id, T.Id, Signal);
  if (!Event || !Tracee::attach(T.Id)) {
    if (errno == ESRCH)
      return std::nullopt;
    return systemError(CannotTrace);
  }
  Event.arm(Delay);
  // It is in no hurry while the thread waits for a processor.
  const double Patience =
      Delay + (ExpectsChild ? ShortPatience : UsualPatience);
  double Deadline = now() + Patience;
  std::optional<Tracee> Thread = Tracee::await([&] {
    if (now() < Deadline)
      return false;
    Deadline = now() + Patience;
    return IsOver || Event.count() > 2 * Delay + ShortPatience ||
           !is_contained({'R', 't'}, stateOf(T.Process, T.Id));
  });
  Event.disarm();
  if (!Thread && (isInExec(T.Id, Program) ||
                  (Signal == SIGCONT && isPending(T.Id, Signal))))
    Thread = awaitFor(LongPatience);
  if (!Thread)
    Thread = awaitFor(0);

  if (Thread && Signal == SIGCONT && Thread->isAtContinue() &&
      isPending(T.Id, Signal))
    Thread = takeContinue(std::move(*Thread));
  if (!Thread)
    return std::nullopt;
  if (Thread->signal() == Signal && Event.sent(Thread->signalInfo())) {
    Thread->dropSignal();
    return Thread;
  }
  if (Thread->isAtExec() && grantsPrivilege(procPath(Thread->id(), "exe")))
    repeatExec(Thread->id());
  return std::nullopt;
}
