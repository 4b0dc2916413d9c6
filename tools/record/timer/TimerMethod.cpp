//===- TimerMethod.cpp - Records by a timer's samples ---------------------===//
//
// The main loop of the timer method. No thread is stopped or traced. The
// recorder only drains the kernel's buffers every 10 ms, and handles signals in
// between. docs/internals/timer.md describes the method.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Readiness.h"
#include "tools/record/linux/Methods.h"
#include "tools/record/linux/Threads.h"
#include "tools/record/timer/Family.h"
#include "tools/record/timer/Timers.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// The seconds from one emptying of the buffers to the next.
constexpr double ReadInterval = 0.01;

namespace {

class Session {
public:
  Session(const Rates &Chosen, Recording &Result)
      : Chosen(Chosen), Result(Result), Events(Chosen), Processes(Result) {
    Result.Timer.setPeriod(1 / (Chosen.Steady + Chosen.Dense));
  }

  /// \p Child has not run its program yet.
  Error attachToChild(pid_t Child);
  Error attachToFamily(pid_t Process);

  /// Records until \p Program says that it is over.
  void run(Target &Program, ProgressFn Progress);

private:
  void read();
  void readAll();

  Rates Chosen;
  Recording &Result;
  Timers Events;
  Family Processes;
  /// While attaching: the threads that have timers, their own or inherited.
  std::optional<DenseSet<pid_t>> Timed;
};

} // namespace

void Session::read() {
  for (PerfRecord &R : Events.read()) {
    if (Timed && std::holds_alternative<PerfRecord::Start>(R.What))
      Timed->insert(R.Thread);
    Processes.add(std::move(R));
  }
}

/// Reads all that has been written so far. Timers::read() holds new records
/// back until its next call, so this takes two.
void Session::readAll() {
  read();
  read();
}

Error Session::attachToChild(pid_t Child) {
  if (Error E = Events.mapBuffers())
    return E;
  return Events.attach(Child, /*FromExec=*/true);
}

/// A thread that has no timers yet may start another thread, which then
/// inherits none. So repeat the search until it finds no thread without timers.
Error Session::attachToFamily(pid_t Process) {
  constexpr unsigned MaxSearches = 16;
  if (Error E = Events.mapBuffers())
    return E;
  Timed.emplace();
  for (unsigned Search = 0, New = 1; New && Search != MaxSearches; ++Search) {
    New = 0;
    std::vector<ThreadInfo> Threads = findThreads({Process});
    readAll();
    for (ThreadInfo T : Threads) {
      if (!Timed->insert(T.Id).second)
        continue;
      ++New;
      if (Error E = Events.attach(T.Id, /*FromExec=*/false)) {
        if (T.Process == Process)
          return E;
        Result.Obstacles.insert(toString(std::move(E)));
      }
      Processes.meet(T.Process, T.Id);
    }
  }
  Timed.reset();
  return Error::success();
}

void Session::run(Target &Program, ProgressFn Progress) {
  askForPromptWaking();
  while (!Program.isOver()) {
    Progress(Result.Timer.taken());
    Program.wait(ReadInterval);
    read();
    if (Result.Timer.taken() >= Chosen.DenseSamples) {
      Chosen.DenseSamples = HUGE_VAL;
      Events.endDense();
      readAll();
      Result.Timer.setPeriod(1 / Chosen.Steady);
    }
  }
  readAll();
  Result.Timer.addLost(Events.lost());
}

static Expected<Rates> ratesWithin(const Budget &Limits) {
  if (!is_contained({Triple::x86_64, Triple::aarch64},
                    Triple(sys::getProcessTriple()).getArch()))
    return createStringError("recording needs x86-64 or AArch64. A profile "
                             "recorded there can be used to link here.");
  Expected<double> Cost = measureSampleCost();
  if (!Cost)
    return Cost.takeError();
  return chooseRates(Limits, *Cost, maxSampleRate());
}

Error linktune::checkTimer() {
  return ratesWithin(RecordOptions().Limits).takeError();
}

Error linktune::sampleByTimer(Job &Program, ArrayRef<const char *> Command,
                              const RecordOptions &Options, Recording &Result,
                              ProgressFn Progress) {
  Expected<Rates> Chosen = ratesWithin(Options.Limits);
  if (!Chosen)
    return Chosen.takeError();
  Session Sampling(*Chosen, Result);
  std::optional<Error> Attached;
  Error Started = Program.start(Command, [&](function_ref<void()> Proceed) {
    // A long run would be wasted without its timers.
    if (Attached.emplace(Sampling.attachToChild(Program.pid())))
      kill(Program.pid(), SIGKILL);
    Proceed();
  });
  if (Error E = joinErrors(Attached ? std::move(*Attached) : Error::success(),
                           std::move(Started)))
    return E;
  Sampling.run(Program, Progress);
  return Error::success();
}

Error linktune::sampleByTimer(Service &Program, const RecordOptions &Options,
                              Recording &Result, ProgressFn Progress) {
  Expected<Rates> Chosen = ratesWithin(Options.Limits);
  if (!Chosen)
    return Chosen.takeError();
  // Each suspension ends the session, so that no timer runs in the service
  // while the recorder is suspended.
  for (bool IsFirst = true; IsFirst || Program.suspendIfDue();
       IsFirst = false) {
    Session Sampling(*Chosen, Result);
    if (Error E = Sampling.attachToFamily(Program.pid())) {
      if (IsFirst)
        return Service::refuse(Program.pid(), toString(std::move(E)));
      Result.Obstacles.insert(toString(std::move(E)));
    }
    Sampling.run(Program, Progress);
  }
  return Error::success();
}
