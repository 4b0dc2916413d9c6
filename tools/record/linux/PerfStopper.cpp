//===- PerfStopper.cpp - Holds threads at perf events' ticks --------------===//
//
// Chooses and stops the threads of a running process, for --pid.
//
// Each thread has a Watch: a perf event that signals the recorder when the
// thread has used a period of user time. So threads are chosen in proportion to
// their user time, however many there are. The chosen thread is known to be
// running, so the recorder need only attach briefly to stop it (TickStop.h).
//
// The main thread finds new threads (Census.h) and opens their events. A second
// thread waits for the events' signals.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Census.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/Signals.h"
#include "tools/record/linux/Stopper.h"
#include "tools/record/linux/TickStop.h"
#include "tools/record/linux/Watch.h"
#include "tools/record/linux/Worker.h"
#include <future>
#include <sys/syscall.h>

using namespace llvm;
using namespace linktune;

namespace {

/// A thread of the program.
struct Subject : Watch {
  using Watch::Watch;

  uint64_t EverBlocked = 0;
  bool StandsForMissed = false;
  /// How many attempts in a row to stop it were refused.
  unsigned Refusals = 0;
};

/// What remains of an attempt that did not stop its thread.
struct Attempt {
  std::optional<TickEvent> Event;
  /// Why the thread may not be traced, if that was the cause.
  std::optional<std::string> Refusal;
};

class PerfStopper final : public Stopper {
public:
  PerfStopper(pid_t Process, Sampler &Threads)
      : Threads(Threads), Counter(Process) {}

  double attend() override;
  void serve() override;
  void finish() override;

private:
  void watch(ThreadInfo T, double SinceLastLook);
  bool restOrArm(const std::shared_ptr<Subject> &W);
  void keepOnly(ArrayRef<ThreadInfo> Alive);
  double endRests();
  void onTick(Subject &W);
  bool stop(Subject &W, Attempt &Failed);
  void retry(Subject &W, Attempt &Failed);
  void restart(Subject &W, bool MayRest);
  double draw(double Low, double High);

  Sampler &Threads;
  /// The thread in serve().
  std::promise<pid_t> ServerStarted;
  std::shared_future<pid_t> Server = ServerStarted.get_future().share();
  std::atomic<bool> IsOver = false;

  Census Counter;
  bool IsFirstLook = true;
  double LastLook = now();
  DenseSet<pid_t> Denied;

  /// Guards the members below, and the opening and closing of each watch's
  /// event. A watch with an open event belongs to the thread in serve(), and a
  /// resting one to the main thread.
  std::mutex Lock;
  std::minstd_rand Random{std::random_device()()};
  /// The estimated time of threads that started and exited between two
  /// searches. A new thread that is found running represents the time since the
  /// last search. If it exits before it can be stopped, the next such thread
  /// represents both.
  double Missed = 0;
  DenseMap<pid_t, std::shared_ptr<Subject>> ByThread;
  DenseMap<int, std::shared_ptr<Subject>> ByEvent;
};

} // namespace

double PerfStopper::draw(double Low, double High) {
  std::lock_guard<std::mutex> Guard(Lock);
  return std::uniform_real_distribution<>(Low, High)(Random);
}

//===----------------------------------------------------------------------===//
// Finding threads
//===----------------------------------------------------------------------===//

/// Lets \p W rest, or else opens and arms its event. Returns false if that
/// fails. The lock must be held.
bool PerfStopper::restOrArm(const std::shared_ptr<Subject> &W) {
  if (W->rest())
    return true;
  pid_t Id = W->Thread.Id;
  if (!W->open(Server.get())) {
    // Access is denied for a moment during an exec, so report only a thread's
    // second denial.
    if (errno == EMFILE)
      Threads.noteObstacle("it has more threads than `ulimit -Hn` allows for");
    else if (int Number = errno;
             Number != ESRCH && !Denied.insert(Id).second && hasMemory(Id))
      Threads.noteObstacle(toString(systemError(CannotTrace, Number)));
    return false;
  }
  ByEvent[*W->eventId()] = W;
  W->arm();
  return true;
}

void PerfStopper::watch(ThreadInfo T, double SinceLastLook) {
  bool IsNewAndRunning = SinceLastLook > 0 && stateOf(T.Process, T.Id) == 'R';
  double Period = Threads.period(), First = draw(0, Period);
  std::lock_guard<std::mutex> Guard(Lock);
  if (IsNewAndRunning) {
    // One burst should not represent much more time than the others.
    constexpr double MaxPeriods = 16;
    double Time = std::max(SinceLastLook - threadClock(T.Id), 0.0);
    Missed = std::min(Missed + Time, MaxPeriods * Period);
  }
  // Such a thread is stopped at once, and its burst represents the missed time
  // instead of its own.
  bool StandsForMissed = IsNewAndRunning && Missed > First;
  auto W = std::make_shared<Subject>(T, StandsForMissed ? 0 : First, Period);
  W->StandsForMissed = StandsForMissed;
  if (restOrArm(W))
    ByThread[T.Id] = W;
}

void PerfStopper::keepOnly(ArrayRef<ThreadInfo> Alive) {
  DenseMap<pid_t, std::shared_ptr<Subject>> Kept;
  DenseMap<int, std::shared_ptr<Subject>> Events;
  std::lock_guard<std::mutex> Guard(Lock);
  for (ThreadInfo T : Alive) {
    std::shared_ptr<Subject> W = ByThread.lookup(T.Id);
    if (!W || W->hasLapsed())
      continue;
    Kept[T.Id] = W;
    if (std::optional<int> Id = W->eventId())
      Events[*Id] = W;
  }
  ByThread.swap(Kept);
  ByEvent.swap(Events);
}

/// Wakes the watches whose rest is over. Returns when the next rest ends.
double PerfStopper::endRests() {
  double Now = now(), Soonest = HUGE_VAL;
  SmallVector<pid_t> Lost;
  std::lock_guard<std::mutex> Guard(Lock);
  for (const auto &[Id, W] : ByThread) {
    if (!W->eventId() && W->restEnd() <= Now) {
      W->wake();
      if (!restOrArm(W)) {
        Lost.push_back(Id);
        continue;
      }
    }
    if (!W->eventId())
      Soonest = std::min(Soonest, W->restEnd());
  }
  for (pid_t Id : Lost)
    ByThread.erase(Id);
  return Soonest;
}

double PerfStopper::attend() {
  // A burst takes about a millisecond. Let walks of /proc cost a tenth of what
  // bursts do.
  double Period = Threads.period();
  Census::Findings Found = Counter.look(std::min(1e-4 / Period, 0.02));
  if (Found.AreAll)
    keepOnly(Found.Threads);

  double Now = now(), Gap = Now - std::exchange(LastLook, Now);
  if (std::exchange(IsFirstLook, false))
    Gap = 0;
  for (ThreadInfo T : Found.Threads)
    if (!ByThread.contains(T.Id))
      watch(T, Gap);

  // A search for threads costs a twentieth of a burst, so do only a few in each
  // period.
  constexpr double ShortestGap = 0.0005;
  double Longest = std::max(Period, ShortestGap) * draw(0.5, 1);
  return std::clamp(endRests() - now(), Longest / 6, Longest);
}

//===----------------------------------------------------------------------===//
// Stopping them
//===----------------------------------------------------------------------===//

void PerfStopper::restart(Subject &W, bool MayRest) {
  double Period = Threads.period(), Next = Period * draw(0.5, 1.5);
  std::lock_guard<std::mutex> Guard(Lock);
  W.StandsForMissed = false;
  W.start(Next, Period);
  if (std::optional<int> Id = W.eventId(); Id && MayRest && W.rest())
    ByEvent.erase(*Id);
  else
    W.arm();
}

/// Takes a burst, or else returns false at once: the thread may still be
/// running under trace.
bool PerfStopper::stop(Subject &W, Attempt &Failed) {
  Threads.prepare(W.Thread);
  Visit Here(W.Thread);
  // The delay varies, so that a thread that wakes is stopped anywhere.
  Expected<std::optional<Tracee>> Thread =
      stopAtTick(W.Thread, draw(10e-6, 60e-6), W.EverBlocked, Failed.Event);
  if (!Thread) {
    Failed.Refusal = toString(Thread.takeError());
    return false;
  }
  std::optional<Registers> State;
  if (*Thread)
    State = readRegisters(W.Thread.Id);
  if (!State)
    return false;
  W.Refusals = 0;
  Threads.onStop(W.Thread, *State, [&] {
    double Weight = W.takeUserTime();
    if (W.StandsForMissed) {
      std::lock_guard<std::mutex> Guard(Lock);
      Weight = std::max(std::exchange(Missed, 0), Weight / 2);
    }
    restart(W, /*MayRest=*/true);
    (*Thread)->detach();
    Here.leave();
    return Weight;
  });
  return true;
}

void PerfStopper::retry(Subject &W, Attempt &Failed) {
  Failed.Event.reset();
  if (Failed.Refusal) {
    // One failure may only mean that the thread is exiting.
    if (W.Refusals++)
      Threads.noteObstacle(*Failed.Refusal);
    W.takeUserTime();
  }
  restart(W, /*MayRest=*/true);
}

// The watch may not rest here, because that reads a file. See serve() for why
// this thread must not.
void PerfStopper::onTick(Subject &W) {
  Watch::Span Time = W.onTick();
  if (!Threads.onTick(Time.UserTime, Time.ProcessorTime))
    return restart(W, /*MayRest=*/false);
  Attempt Failed;
  bool IsStopped = false;
  bool HasRun = bool(Worker([&] { IsStopped = stop(W, Failed); }));
  if (HasRun && !IsStopped)
    HasRun = bool(Worker([&] { retry(W, Failed); }));
  if (!HasRun) {
    Threads.noteObstacle(CannotStartThread);
    restart(W, /*MayRest=*/false);
  }
}

void PerfStopper::serve() {
  raiseFileLimit();

  // Block the signal by a raw system call, because the C library's wrappers
  // remove it from any mask. LLVM's closeFile() uses those wrappers and would
  // unblock it, so this thread must not read any file.
  const uint64_t Set = bitOf(LibrarySignal);
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &Set, nullptr, sizeof(Set));
  ServerStarted.set_value(gettid());
  while (!IsOver) {
    siginfo_t Info;
    timespec Timeout = {1, 0};
    if (syscall(SYS_rt_sigtimedwait, &Set, &Info, &Timeout, sizeof(Set)) < 0 ||
        !TickEvent::isTick(Info))
      continue;
    std::shared_ptr<Subject> W;
    {
      std::lock_guard<std::mutex> Guard(Lock);
      W = ByEvent.lookup(Info.si_fd);
    }
    if (W)
      onTick(*W);
  }
}

void PerfStopper::finish() {
  IsOver = true;
  tgkill(getpid(), Server.get(), LibrarySignal);
}

std::unique_ptr<Stopper> linktune::createPerfStopper(pid_t Process,
                                                     Sampler &Threads) {
  return std::make_unique<PerfStopper>(Process, Threads);
}
