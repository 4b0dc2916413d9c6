//===- TickStop.cpp - Stops one thread at a perf event's tick -------------===//

#include "tools/record/linux/TickStop.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/linux/Signals.h"

using namespace llvm;
using namespace linktune;

/// How long to stay attached while waiting for the tick. This is long enough
/// for a server's thread to return from a short blocking call.
constexpr double UsualPatience = 0.001;
/// The same for a thread that may be sent SIGCHLD meanwhile.
constexpr double ShortPatience = 0.00005;
/// How long to wait for a thread that is runnable but has no processor, or that
/// is in an exec.
constexpr double LongPatience = 1;
/// The processor time in which an exec gets as far as setting credentials. A
/// thread that stays in the kernel for longer is doing something else.
constexpr double ExecTime = 0.003;

/// The kernel sends SIGIO in place of a real-time signal that it cannot queue.
static bool hasRoomForSignal(StringRef Status) {
  constexpr uint64_t Margin = 256;
  uint64_t Limit = 0;
  Status.split("SigQ:").second.split('/').second.consumeInteger(10, Limit);
  return fieldOf(Status, "SigQ") + Margin < Limit;
}

/// Chooses a signal that is not blocked, so that it stops the thread at once.
/// It must also be harmless, because it is delivered if the recorder dies
/// during the stop.
static std::optional<int> chooseSignal(StringRef Status, uint64_t EverBlocked) {
  uint64_t Caught = fieldOf(Status, "SigCgt", 16),
           Ignored = fieldOf(Status, "SigIgn", 16);
  // The C library's handler checks the sender, and ignores any other's signal.
  if ((Caught | Ignored) & ~fieldOf(Status, "SigBlk", 16) &
          bitOf(LibrarySignal) &&
      hasRoomForSignal(Status))
    return LibrarySignal;
  for (int Signal : {SIGURG, SIGWINCH})
    if (!((EverBlocked | Caught) & bitOf(Signal)))
      return Signal;
  return std::nullopt;
}

/// Whether a child's exit would send \p T a SIGCHLD that the kernel would
/// discard if \p T were not traced.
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

/// Whether \p T is runnable, or is in a stop that we have yet to see.
static bool mayRun(ThreadInfo T) {
  return is_contained({'R', 't'}, stateOf(T.Process, T.Id));
}

/// Waits for the tick for \p Patience, and longer if the thread has had no
/// processor in that time.
static std::optional<Tracee> awaitTick(ThreadInfo T, const TickEvent &Event,
                                       double Delay, double Patience) {
  for (double Deadline = now() + LongPatience;;) {
    std::optional<Tracee> Thread = awaitFor(Delay + Patience);
    if (Thread || now() > Deadline ||
        Event.count() > 2 * Delay + ShortPatience || !mayRun(T))
      return Thread;
  }
}

/// Waits until the thread stops or sleeps. While it runs in the kernel it may
/// be starting an exec, which would lose its privileges before we could detach.
static std::optional<Tracee> awaitRest(ThreadInfo T, const TickEvent &Event) {
  double Deadline = now() + LongPatience;
  return Tracee::await([&] {
    return now() > Deadline || Event.count() > ExecTime || !mayRun(T);
  });
}

/// Waits until any exec in progress in the tracee \p Thread has set its
/// credentials. A second attempt to attach blocks until then, and then fails.
static void awaitCredentials(pid_t Thread) { Tracee::attach(Thread); }

Expected<std::optional<Tracee>>
linktune::stopAtTick(ThreadInfo T, double Delay, uint64_t &EverBlocked,
                     std::optional<TickEvent> &Event) {
  std::string Status = readProc(T.Id, "status");
  if (Status.empty())
    return std::nullopt;
  // The kernel does not discard an ignored signal for a tracee. If the tracee
  // is stopped, it wakes another thread to take the signal, which interrupts
  // that thread's system call.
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
  if (!Event.emplace(T.Id, T.Id, *Signal) || !Tracee::attach(T.Id)) {
    if (errno == ESRCH)
      return std::nullopt;
    return systemError(CannotTrace);
  }
  Event->arm(Delay);
  std::optional<Tracee> Thread =
      awaitTick(T, *Event, Delay, ExpectsChild ? ShortPatience : UsualPatience);
  bool IsLate = !Thread && !ExpectsChild && !isTrustedTracer();
  if (IsLate)
    Thread = awaitRest(T, *Event);
  Event->disarm();
  // If an exec lost its privileges by being traced, wait for it to finish, so
  // that it can be repeated.
  if (!Thread) {
    awaitCredentials(T.Id);
    Thread = awaitFor(programOf(T.Id) == Program ? 0 : LongPatience);
  }

  if (Thread && Thread->signal() == Signal &&
      Event->sent(Thread->signalInfo())) {
    Thread->dropSignal();
    Event.reset();
    // A late stop would favour the code that follows a long system call.
    if (IsLate)
      return std::nullopt;
    return Thread;
  }
  if (Thread && Thread->isAtExec() &&
      losesPrivilege(procPath(Thread->id(), "exe")))
    repeatExec(Thread->id());
  return std::nullopt;
}
