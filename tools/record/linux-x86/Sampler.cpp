//===- Sampler.cpp - Takes bursts from running threads --------------------===//

#include "tools/record/linux-x86/Sampler.h"

using namespace llvm;
using namespace linktune;

/// Every system call costs two stops and a new copy of the pages in use.
constexpr unsigned MaxCallsPerBurst = 32;
/// How long a burst may pause a thread of a service, all its stops together.
constexpr double MaxLivePause = 0.002;

//===----------------------------------------------------------------------===//
// Choosing a thread
//===----------------------------------------------------------------------===//

void Sampler::ignoreThePast(std::vector<pid_t> Processes) {
  for (ThreadInfo T : findThreads(std::move(Processes)))
    Histories[T.Id].ClockAtLastStop = threadClock(T.Id);
}

void Sampler::search(std::vector<pid_t> Processes) {
  erase_if(Processes, [&](pid_t P) { return Mirrors.isSandbox(P); });
  Running = findThreads(std::move(Processes));
  // A burst costs about as much as looking at this many threads.
  constexpr size_t ThreadsPerBurst = 32;
  BurstsUntilSearch = Running.size() / ThreadsPerBurst;

  DenseMap<pid_t, History> StillAlive;
  for (ThreadInfo T : Running)
    StillAlive[T.Id] = Histories.lookup(T.Id);
  Histories = std::move(StillAlive);
}

bool Sampler::isAttached(pid_t Thread) {
  // An exec may have given an attached thread's number to another.
  if (Attached.count(Thread) && !tracerOf(Thread))
    onExit(Thread);
  return Attached.count(Thread);
}

bool Sampler::mayInterrupt(ThreadInfo T) {
  // A stop would disturb the system call in which a thread sleeps.
  if (!isRunning(T.Process, T.Id)) {
    bool &Known = Histories[T.Id].MakesLargeTransfers;
    Known = Known || sleepsInLargeTransfer(T);
    return false;
  }
  if (!isAttached(T.Id))
    return true;
  Attachment &A = Attached[T.Id];
  if (A.Interrupted || A.InCall)
    return false;
  // In a burst it will stop by itself, unless it has missed the call that was
  // foreseen.
  constexpr double SlowestBlock = 100e-9;
  double Clock = threadClock(T.Id);
  A.ClockAtResume = A.ClockAtResume.value_or(Clock);
  return !A.Current ||
         Clock - *A.ClockAtResume > Options.BurstBlocks * SlowestBlock;
}

Sampler::Outcome Sampler::interruptOne(std::vector<pid_t> Processes,
                                       double Interval) {
  if (Watched)
    return goOnWatching(Interval);
  if (Running.empty() || BurstsUntilSearch-- == 0)
    search(std::move(Processes));
  erase_if(Running, [&](ThreadInfo T) { return !mayInterrupt(T); });
  if (Running.empty())
    return Nobody;

  ThreadInfo T = Running[Random() % Running.size()];
  MeanRunning += (Running.size() - MeanRunning) / 16;
  Mirrors.prepare(T);
  History Past = Histories.lookup(T.Id);
  if (!Attached.count(T.Id) && (Past.MakesLargeTransfers || writesInBulk(T))) {
    Watched.emplace(T);
    return Watching;
  }
  return interrupt(T, Interval);
}

Sampler::Outcome Sampler::goOnWatching(double Interval) {
  Watch::Finding Found = Watched->look();
  if (Found == Watch::Undecided)
    return Watching;
  ThreadInfo T = std::exchange(Watched, std::nullopt)->thread();
  if (Found == Watch::Computes)
    return interrupt(T, Interval);
  ++Spared;
  return Nobody;
}

Sampler::Outcome Sampler::interrupt(ThreadInfo T, double Interval) {
  double UsualGap = Interval * Running.size() * shareOnProcessor(T.Id);
  if (Options.IsLive)
    Mirrors.moveTo(processorOf(T), T.Process);
  // All that took time, in which it may have gone to sleep.
  if (!isRunning(T.Process, T.Id))
    return Nobody;
  if (!Attached.count(T.Id) && !Tracee::attach(T.Id)) {
    // A thread may also refuse once because it is exiting.
    if (errno != ESRCH && !Refused.insert(T.Id).second)
      Obstacle = toString(systemError(
          "cannot trace a process that is set-user-ID, is not dumpable, or is "
          "under a debugger"));
    return Nobody;
  }
  Tracee::interrupt(T.Id);
  Attachment &A = Attached[T.Id];
  endBurst(A);
  A.Process = T.Process;
  A.Interrupted = true;
  A.UsualGap = UsualGap;
  return Asked;
}

//===----------------------------------------------------------------------===//
// Following it
//===----------------------------------------------------------------------===//

/// A burst stands for the time that its thread has run since the last one. The
/// first also stands for what follows the last, which is most of the life of a
/// thread that serves one request.
double Sampler::weigh(pid_t Thread, const Attachment &A) {
  History &Past = Histories[Thread];
  double Clock = threadClock(Thread);
  double Time = Clock - std::exchange(Past.ClockAtLastStop, Clock);
  if (Time <= 0) // The kernel keeps no processor times.
    return A.UsualGap;
  return std::exchange(Past.WasStopped, true) ? Time : Time + A.UsualGap;
}

void Sampler::runToCall(Tracee &Thread, Attachment &A) {
  A.ResumedAt = now();
  if (!A.InCall)
    A.ClockAtResume.reset();
  Thread.runToSystemCall();
}

// Each of the next four returns whether the thread stays attached.

bool Sampler::escort(Tracee &Thread, Attachment &A) {
  if (Leaving || !Histories.lookup(Thread.id()).MakesLargeTransfers)
    return false;
  // Calls come in flurries, so the escort may run into some debt.
  constexpr double MaxDebt = 1;
  double Now = now();
  A.PaidUntil = std::max(A.PaidUntil, Now) + 2 * CostOfStop / Options.Overhead;
  if (A.PaidUntil > Now + MaxDebt)
    return false;
  runToCall(Thread, A);
  return true;
}

bool Sampler::lookAhead(std::optional<Tracee> &Thread, Attachment &A) {
  double Start = now();
  Expected<Mirror &> M = Mirrors.mirrorFor(*Thread, A.Process);
  if (!M) {
    Obstacle = toString(M.takeError());
    return false;
  }
  Progress &B = *A.Current;
  if (B.Calls == 1)
    B.Gathered.endLeadIn();
  // On a busy machine, a thread may have to queue again after every stop. A
  // short wait is counted whole, which saves asking.
  constexpr double ShortWait = 0.0005;
  if (B.Calls && Start - A.ResumedAt < ShortWait) {
    B.Paused += Start - A.ResumedAt;
  } else {
    double Queued = timeQueued(Thread->id());
    B.Paused += B.Calls ? Queued - B.QueuedAtLastStop : 0;
    B.QueuedAtLastStop = Queued;
  }
  size_t Wanted = Options.BurstBlocks - B.Gathered.Blocks;
  auto Release = [&] {
    // Any other attached thread might have to wait for the rest of the path.
    if (Attached.size() > 1 || Histories[Thread->id()].MakesLargeTransfers)
      return false;
    Thread.reset();
    return true;
  };
  PauseLimit Limit = {Start + MaxLivePause - B.Paused, Release};
  double Before = processClock(M->sandboxPid());
  Path P = M->lookAhead(*Thread, Wanted, Options.IsLive ? &Limit : nullptr);
  SandboxTime += std::max(processClock(M->sandboxPid()) - Before, 0.0);
  B.Paused += now() - Start;

  bool GoesOn = Thread && P.Ends == Ending::SystemCall &&
                B.Calls++ < MaxCallsPerBurst && P.Trace.size() < Wanted &&
                (!Options.IsLive || B.Paused < MaxLivePause);
  if (GoesOn) {
    B.AddressAfterCall = M->addressAfterSystemCall();
    runToCall(*Thread, A);
  }
  bool Stays = GoesOn || (Thread && escort(*Thread, A));
  // The thread need not wait while its path is counted.
  Thread.reset();
  B.Gathered.append(P);
  if (!GoesOn)
    endBurst(A);
  return Stays;
}

/// Even a call that was not foreseen is seen through, because detaching at its
/// entry would break it as a signal does, with nobody there to restart it.
bool Sampler::enterCall(Tracee &Thread, Attachment &A, bool WasInterrupted) {
  if (!Thread.callMayBeTraced())
    return false;
  if (isLargeTransfer(Thread.id(), Thread.call())) {
    Histories[Thread.id()].MakesLargeTransfers = true;
    // The request to stop came too late, and would now break the call.
    if (WasInterrupted)
      Thread.postponeCall();
  }
  A.InCall = true;
  runToCall(Thread, A);
  return true;
}

bool Sampler::advance(std::optional<Tracee> &Thread, Attachment &A) {
  bool WasInterrupted = std::exchange(A.Interrupted, false);
  bool WasInCall = std::exchange(A.InCall, false);
  if (Thread->reason() == Tracee::AtSystemCall && !WasInCall)
    return enterCall(*Thread, A, WasInterrupted);

  if (Thread->reason() == Tracee::Interrupted && WasInterrupted) {
    // Time in the kernel executes none of the program's code, so its weight is
    // thrown away.
    double Weight = weigh(Thread->id(), A);
    if (Thread->repeatShortFill()) {
      // It is seen through, or the next stop could make it start over for ever.
      A.Current = Progress();
      runToCall(*Thread, A);
      return true;
    }
    if (!Thread->wasInKernel() && !Leaving) {
      A.Current = Progress();
      A.Current->Gathered.Weight = Weight;
      return lookAhead(Thread, A);
    }
    Histories[Thread->id()].MakesLargeTransfers |=
        isLargeTransfer(Thread->id(), Thread->call());
  } else if (Thread->reason() == Tracee::AtSystemCall && A.Current &&
             !Leaving && !Thread->callWasBroken() &&
             // Another thread, a signal or the clock may have changed its way.
             Thread->registers().rip == A.Current->AddressAfterCall) {
    return lookAhead(Thread, A);
  }
  endBurst(A);
  return Thread->reason() != Tracee::Other && escort(*Thread, A);
}

void Sampler::onStop(pid_t Id, int Status) {
  std::optional<Tracee> Thread(std::in_place, Id, Status);
  if (advance(Thread, Attached[Id]))
    return;
  Thread.reset();
  onExit(Id);
}

void Sampler::onExit(pid_t Thread) {
  endBurst(Attached[Thread]);
  Attached.erase(Thread);
}

void Sampler::endBurst(Attachment &A) {
  // A service's burst covers so few requests that its start would skew it.
  if (A.Current && Options.IsLive)
    A.Current->Gathered.dropLeadIn();
  if (A.Current && A.Current->Gathered.Weight > 0 && A.Current->Gathered.Blocks)
    Bursts.add(std::move(A.Current->Gathered));
  A.Current.reset();
}

//===----------------------------------------------------------------------===//
// Leaving
//===----------------------------------------------------------------------===//

bool Sampler::holdsSleeper() const {
  bool Sleeps = false;
  for (const auto &[Thread, A] : Attached) {
    // To take up its escort again would risk a transfer.
    if (Histories.lookup(Thread).MakesLargeTransfers)
      return false;
    Sleeps |= A.InCall && now() - A.ResumedAt > MaxSleep;
  }
  return Sleeps;
}

void Sampler::startLeaving() {
  Leaving = true;
  Watched.reset();
  // Otherwise it might be entering a call just as the tracer exits.
  for (auto &[Thread, A] : Attached)
    if (!A.InCall && !A.Interrupted)
      A.Interrupted = Tracee::interrupt(Thread);
}

bool Sampler::mayLeave() const {
  return all_of(Attached, [](const auto &Entry) {
    const auto &[Thread, A] = Entry;
    // A call that was going to be broken would not have gone to sleep.
    return !tracerOf(Thread) ||
           (A.InCall && is_contained({'S', 'D'}, stateOf(A.Process, Thread)));
  });
}

void Sampler::onLeft() {
  for (Attachment &A : make_second_range(Attached))
    endBurst(A);
  Attached.clear();
  Leaving = false;
}

double Sampler::processorTimeUsed() const {
  return processClock(getpid()) + SandboxTime;
}

std::string Sampler::obstacle() const {
  constexpr uint64_t TooFewToTell = 20;
  if (Obstacle.empty() && Spared > std::max(Bursts.bursts(), TooFewToTell))
    return "a thread that spends its time in large blocking transfers was "
           "seldom stopped, because a stop can cut one short";
  return Obstacle;
}
