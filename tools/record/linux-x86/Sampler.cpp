//===- Sampler.cpp - Takes bursts from running threads --------------------===//

#include "tools/record/linux-x86/Sampler.h"

using namespace llvm;
using namespace linktune;

/// Each may grow to about 90 MB.
constexpr size_t MaxMirrors = 4;
/// Every system call costs two stops and a new copy of the pages in use.
constexpr unsigned MaxCallsPerBurst = 32;

void Sampler::search(std::vector<pid_t> Processes) {
  for (const auto &[Process, M] : Mirrors)
    erase(Processes, M->sandboxPid());
  Running = findThreads(std::move(Processes));
  // A burst costs about as much as looking at this many threads.
  constexpr size_t ThreadsPerBurst = 32;
  BurstsUntilSearch = Running.size() / ThreadsPerBurst;

  DenseMap<pid_t, double> StillAlive;
  for (const ThreadInfo &T : Running)
    if (double Time = TimeAtLastStop.lookup(T.Id))
      StillAlive[T.Id] = Time;
  TimeAtLastStop = std::move(StillAlive);
}

bool Sampler::mayInterrupt(const ThreadInfo &T) const {
  // A stop would disturb the system call in which a thread sleeps.
  if (!isRunning(T.Process, T.Id))
    return false;
  // An exec may have given an attached thread's number to another.
  auto Known = Attached.find(T.Id);
  if (Known == Attached.end() || !isTraced(T.Id))
    return true;
  // It will stop by itself, unless it has missed the call that was foreseen.
  constexpr double SlowestBlock = 100e-9;
  return Known->second.Stage == Attachment::BeforeCall &&
         threadClock(T.Id) - Known->second.TimeAtRelease >
             BurstBlocks * SlowestBlock;
}

bool Sampler::interruptOne(std::vector<pid_t> Processes, double Interval) {
  if (Running.empty() || BurstsUntilSearch-- == 0)
    search(std::move(Processes));
  erase_if(Running, [&](const ThreadInfo &T) { return !mayInterrupt(T); });
  if (Running.empty())
    return false;

  // Looking at the others took time, in which it may have gone to sleep.
  ThreadInfo T = Running[Random() % Running.size()];
  if (!isRunning(T.Process, T.Id))
    return false;
  if (!(Attached.count(T.Id) && isTraced(T.Id)) && !Tracee::attach(T.Id)) {
    // A thread may also refuse once because it is exiting.
    if (errno != ESRCH && !Refused.insert(T.Id).second)
      Obstacle = toString(systemError(
          "cannot trace a process that is set-user-ID, is not dumpable, or is "
          "under a debugger"));
    return false;
  }
  Tracee::interrupt(T.Id);
  Attachment &A = Attached[T.Id];
  endBurst(A);
  A.Process = T.Process;
  A.Interval = Interval * Running.size();
  return true;
}

Mirror *Sampler::mirrorFor(const Tracee &Thread, pid_t Process) {
  auto Known = find_if(Mirrors, [&](auto &M) { return M.first == Process; });
  if (Known != Mirrors.end() && Known->second->reflects(Thread)) {
    Mirrors.splice(Mirrors.begin(), Mirrors, Known);
    return Known->second.get();
  }
  if (Known != Mirrors.end())
    Mirrors.erase(Known);
  else if (Mirrors.size() == MaxMirrors)
    Mirrors.pop_back();

  Expected<std::unique_ptr<Mirror>> New = Mirror::create(Thread, Binaries);
  if (!New) {
    Obstacle = toString(New.takeError());
    return nullptr;
  }
  return Mirrors.emplace_front(Process, std::move(*New)).second.get();
}

double Sampler::processorTimeUsed() const {
  return processClock(getpid()) + SandboxTime;
}

double Sampler::timeSinceLastStop(pid_t Thread) {
  double Now = threadClock(Thread);
  return Now - std::exchange(TimeAtLastStop[Thread], Now);
}

void Sampler::runToCall(Tracee &Thread, Attachment &A) {
  A.Stage = Attachment::BeforeCall;
  A.TimeAtRelease = threadClock(Thread.id());
  Thread.runToSystemCall();
}

bool Sampler::lookAhead(std::optional<Tracee> &Thread, Attachment &A) {
  Mirror *M = mirrorFor(*Thread, A.Process);
  if (!M)
    return false;
  double Before = processClock(M->sandboxPid());
  Path P = M->lookAhead(*Thread, BurstBlocks - A.Gathered.Blocks);
  SandboxTime += std::max(processClock(M->sandboxPid()) - Before, 0.0);
  bool GoesOn = P.Ends == Ending::SystemCall && A.Calls++ < MaxCallsPerBurst &&
                A.Gathered.Blocks + P.Trace.size() < BurstBlocks;
  if (GoesOn) {
    A.AddressAfterCall = M->addressAfterSystemCall();
    runToCall(*Thread, A);
  }
  // The thread need not wait while its path is counted.
  Thread.reset();
  A.Gathered.append(P);
  return GoesOn;
}

/// Returns whether the thread stays attached.
bool Sampler::advance(std::optional<Tracee> &Thread, Attachment &A) {
  if (Thread->reason() == Tracee::Interrupted &&
      A.Stage == Attachment::Stopping) {
    // A burst stands for the time that its thread has run since the last one.
    // Time in the kernel executes none of the program's code.
    double Time = timeSinceLastStop(Thread->id());
    A.Gathered.Weight = Time > 0 ? Time : A.Interval;
    if (Thread->repeatShortFill()) {
      // It is seen through, or the next stop could make it start over for ever.
      runToCall(*Thread, A);
      return true;
    }
    return !Thread->wasInKernel() && lookAhead(Thread, A);
  }
  if (Thread->reason() != Tracee::SystemCall)
    return false;

  if (A.Stage == Attachment::InCall) {
    // Another thread, a signal or the clock may have changed its course.
    return Thread->registers().rip == A.AddressAfterCall &&
           !Thread->callWasBroken() && lookAhead(Thread, A);
  }
  // Even a call that was not foreseen is seen through, because detaching at its
  // entry would break it as a signal does, with nobody there to restart it.
  if (!Thread->callMayBeTraced())
    return false;
  A.Stage = Attachment::InCall;
  Thread->runToSystemCall();
  return true;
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
  if (A.Gathered.Weight > 0 && A.Gathered.Blocks)
    Bursts.add(std::move(A.Gathered));
  A = Attachment();
}

void Sampler::finish() {
  for (auto &[Thread, A] : Attached)
    endBurst(A);
}
