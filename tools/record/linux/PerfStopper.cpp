//===- PerfStopper.cpp - Holds threads at perf events' ticks --------------===//
//
// Each thread of the program has a tick event that signals the recorder, and
// costs the thread no more than an interrupt. Threads are thus chosen by the
// user time that they get, however many there are. The chosen thread is known
// to be running, so the recorder need be attached only briefly to stop it
// (TickStop.h).
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/Census.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/Signals.h"
#include "tools/record/linux/Stopper.h"
#include "tools/record/linux/TickEvent.h"
#include "tools/record/linux/TickStop.h"
#include "tools/record/linux/Worker.h"
#include <future>
#include <sys/resource.h>
#include <sys/syscall.h>

using namespace llvm;
using namespace linktune;

namespace {

/// A thread of the program, with its event.
struct Watch {
  Watch(ThreadInfo Thread, pid_t Receiver)
      : Thread(Thread), Event(Thread.Id, Receiver, LibrarySignal) {}

  /// Returns the user time since this was last called. Say that two ticks came
  /// at a mean period of 10 ms, after 40 ms of processor time. Then half of
  /// that time is user time, and so is half of the time that the event missed.
  double takeUserTime() {
    double Unarmed = std::max(threadClock(Thread.Id) - FirstClock - Count, 0.0);
    double Total = UserTime + Unarmed * std::min(UserTime / Count, 1.0);
    return std::max(Total - std::exchange(Counted, Total), Period / 2);
  }

  ThreadInfo Thread;
  TickEvent Event;
  /// The mean of the periods that the present one was drawn from.
  double Period = 0;
  /// The sum of those means over its ticks, which estimates its user time while
  /// the event was armed. And the event's count, which includes system time.
  double UserTime = 0, Count = 0;
  /// How much sooner than a period its first tick comes. That makes up for the
  /// time of all the watches that end before their next tick.
  double HeadStart = 0;
  /// Its user time up to its last burst, armed or not.
  double Counted = 0;
  const double FirstClock = threadClock(Thread.Id);
  uint64_t EverBlocked = 0;
  bool StandsForMissed = false;
  /// How many attempts in a row to stop it were refused.
  unsigned Refusals = 0;
  /// The event's count and the thread's clock at the last walk.
  double CountAtWalk = -1, ClockAtWalk = 0;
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
  void keepOnly(ArrayRef<ThreadInfo> Alive);
  void onTick(Watch &W);
  void stop(Watch &W);
  void rearm(Watch &W);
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

  /// Guards the rest.
  std::mutex Lock;
  std::minstd_rand Random{std::random_device()()};
  /// The time of threads that came and went between looks. A new thread that is
  /// found running stands for the time since the last look. It may exit before
  /// it can be stopped, and then the next such thread stands for both.
  double Missed = 0;
  DenseMap<pid_t, std::shared_ptr<Watch>> ByThread;
  DenseMap<int, std::shared_ptr<Watch>> ByEvent;
};

} // namespace

double PerfStopper::draw(double Low, double High) {
  std::lock_guard<std::mutex> Guard(Lock);
  return std::uniform_real_distribution<>(Low, High)(Random);
}

//===----------------------------------------------------------------------===//
// Finding threads
//===----------------------------------------------------------------------===//

void PerfStopper::watch(ThreadInfo T, double SinceLastLook) {
  bool IsNewAndRunning = SinceLastLook > 0 && stateOf(T.Process, T.Id) == 'R';
  if (IsNewAndRunning) {
    // A burst should not stand for much more than any other.
    constexpr double MaxPeriods = 16;
    double Time = std::max(SinceLastLook - threadClock(T.Id), 0.0);
    std::lock_guard<std::mutex> Guard(Lock);
    Missed = std::min(Missed + Time, MaxPeriods * Threads.period());
  }
  auto W = std::make_shared<Watch>(T, Server.get());
  if (!W->Event) {
    // A process is out of reach for a moment in the middle of an exec.
    if (errno == EMFILE)
      Threads.noteObstacle("it has more threads than `ulimit -Hn` allows for");
    else if (int Number = errno;
             Number != ESRCH && !Denied.insert(T.Id).second && hasMemory(T.Id))
      Threads.noteObstacle(toString(systemError(CannotTrace, Number)));
    return;
  }
  W->Period = Threads.period();
  double First = draw(0, W->Period);

  std::lock_guard<std::mutex> Guard(Lock);
  // This tick is for the time that was missed, and not for the thread's own.
  if (IsNewAndRunning && Missed > First) {
    W->StandsForMissed = true;
    First = 0;
  }
  W->HeadStart = W->Period - First;
  ByThread[T.Id] = ByEvent[W->Event.id()] = W;
  W->Event.arm(First);
}

/// A main thread's event stops counting for good if another thread of the
/// process calls exec, or if the new program is set-user-ID.
static bool hasLapsed(Watch &W) {
  if (W.Thread.Id != W.Thread.Process)
    return false;
  constexpr double Noticeable = 0.02;
  double Count = W.Event.count(), Clock = threadClock(W.Thread.Id);
  if (std::exchange(W.CountAtWalk, Count) != Count)
    W.ClockAtWalk = Clock;
  return std::abs(Clock - W.ClockAtWalk) > Noticeable;
}

void PerfStopper::keepOnly(ArrayRef<ThreadInfo> Alive) {
  // Only this thread changes the maps, so it can read them without the lock.
  DenseMap<pid_t, std::shared_ptr<Watch>> Kept;
  DenseMap<int, std::shared_ptr<Watch>> Events;
  for (ThreadInfo T : Alive)
    if (std::shared_ptr<Watch> W = ByThread.lookup(T.Id); W && !hasLapsed(*W))
      Kept[T.Id] = Events[W->Event.id()] = W;
  std::lock_guard<std::mutex> Guard(Lock);
  ByThread.swap(Kept);
  ByEvent.swap(Events);
}

double PerfStopper::attend() {
  // A burst takes about a millisecond, and the walks a tenth of what bursts do.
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

  constexpr double ShortestGap = 0.0005, LongestGap = 0.02;
  return std::clamp(Period, ShortestGap, LongestGap) * draw(0.5, 1);
}

//===----------------------------------------------------------------------===//
// Stopping them
//===----------------------------------------------------------------------===//

void PerfStopper::rearm(Watch &W) {
  W.StandsForMissed = false;
  W.Period = Threads.period();
  W.Event.arm(W.Period * draw(0.5, 1.5));
}

void PerfStopper::stop(Watch &W) {
  Threads.prepare(W.Thread);
  Visit Here(W.Thread);
  // The delay varies, so that a thread that wakes is stopped anywhere.
  Expected<std::optional<Tracee>> Thread =
      stopAtTick(W.Thread, draw(10e-6, 60e-6), W.EverBlocked);
  if (!Thread) {
    // A thread may also refuse once because it is exiting.
    std::string Reason = toString(Thread.takeError());
    if (W.Refusals++)
      Threads.noteObstacle(Reason);
    W.takeUserTime();
    return rearm(W);
  }
  std::optional<Registers> State;
  if (*Thread)
    State = readRegisters(W.Thread.Id);
  if (!State)
    return rearm(W);
  W.Refusals = 0;
  Threads.onStop(W.Thread, *State, [&] {
    double Weight = W.takeUserTime();
    if (W.StandsForMissed) {
      std::lock_guard<std::mutex> Guard(Lock);
      Weight = std::max(std::exchange(Missed, 0), Weight / 2);
    }
    rearm(W);
    (*Thread)->detach();
    Here.leave();
    return Weight;
  });
}

void PerfStopper::onTick(Watch &W) {
  double Count = W.Event.count();
  double Used = Count - std::exchange(W.Count, Count);
  W.UserTime += W.Period;
  if (!Threads.onTick(W.Period, Used + std::exchange(W.HeadStart, 0)))
    return rearm(W);
  if (!Worker([&] { stop(W); })) {
    Threads.noteObstacle(CannotStartThread);
    rearm(W);
  }
}

void PerfStopper::serve() {
  rlimit Files;
  getrlimit(RLIMIT_NOFILE, &Files);
  Files.rlim_cur = Files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &Files);

  // The C library's functions would leave the signal out of the set. So would
  // LLVM's closeFile(), and this thread must read no file.
  const uint64_t Set = bitOf(LibrarySignal);
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &Set, nullptr, sizeof(Set));
  ServerStarted.set_value(gettid());
  while (!IsOver) {
    siginfo_t Info;
    timespec Timeout = {1, 0};
    if (syscall(SYS_rt_sigtimedwait, &Set, &Info, &Timeout, sizeof(Set)) < 0 ||
        !TickEvent::isTick(Info))
      continue;
    std::shared_ptr<Watch> W;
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
