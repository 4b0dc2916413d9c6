//===- Recorder.cpp - Records a command on x86-64 Linux -------------------===//
//
// The recorder's one loop. It sleeps until a burst is due, a thread has stopped
// or a signal has come.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Recorder.h"
#include "tools/record/Pacer.h"
#include "tools/record/linux-x86/Job.h"
#include "tools/record/linux-x86/Sampler.h"
#include "llvm/Support/FileSystem.h"
#include <chrono>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;

static double now() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// On a busy machine, a recorder that waited its turn would prolong every stop,
/// and find threads only at the points where they give way. Since Linux 6.12, a
/// task that asks for short time slices gets them promptly.
static void askForPromptWaking() {
  // The kernel's struct sched_attr, whose header clashes with the C library's.
  struct {
    uint32_t Size, Policy;
    uint64_t Flags;
    uint32_t Nice, Priority;
    uint64_t Runtime, Deadline, Period;
  } Attributes;
  if (syscall(SYS_sched_getattr, 0, &Attributes, sizeof(Attributes), 0) ||
      Attributes.Policy != SCHED_OTHER)
    return;
  Attributes.Runtime = 100000;
  syscall(SYS_sched_setattr, 0, &Attributes, 0);
}

static void handleNews(Job &Program, Sampler &Threads) {
  // A stop is looked at but not collected. If the recorder dies at this point,
  // the kernel then still delivers the signal that caused it.
  constexpr int Anything =
      WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT | __WALL;
  for (siginfo_t News = {};
       !Program.status() && !waitid(P_ALL, 0, &News, Anything) && News.si_pid;
       News = {}) {
    if (News.si_code == CLD_TRAPPED) {
      Threads.onStop(News.si_pid, News.si_status);
      continue;
    }
    if (News.si_code != CLD_CONTINUED && News.si_code != CLD_STOPPED)
      Threads.onExit(News.si_pid);
    Program.collect(News.si_pid);
  }
}

Expected<Recording> linktune::record(ArrayRef<const char *> Command,
                                     const RecordOptions &Options,
                                     function_ref<void(const Tally &)> Tick) {
  Job Program;
  if (Error E = Program.start(Command))
    return E;

  askForPromptWaking();

  Recording Result(Options.KeptBursts);
  SmallString<128> Executable;
  if (!sys::fs::real_path("/proc/" + Twine(Program.pid()) + "/exe", Executable))
    Result.Executable = Executable.str();

  Sampler Threads(Result.Binaries, Result.Bursts, Options.BurstBlocks);
  Pacer Pace(Options.Overhead, Options.Allowance);
  double Interval = Pace.drawInterval();
  double Due = now() + Interval;
  Pacer::Cost Spent = {0, 0};
  while (!Program.status()) {
    Program.wait(Due - now());
    double Woken = now(), Used = Threads.processorTimeUsed();
    handleNews(Program, Threads);
    // An interval is time in which the program is left to run.
    double Handled = now();
    Due += Handled - Woken;
    Spent.Elapsed += Handled - Woken;
    Spent.Processor += Threads.processorTimeUsed() - Used;
    if (Handled < Due || Program.status())
      continue;

    Tick(Result.Bursts);
    Used = Threads.processorTimeUsed();
    bool Busy = Threads.interruptOne(Program.processes(), Interval);
    double Searched = Threads.processorTimeUsed() - Used;
    // The search pauses nothing, so it is not charged. But a program with very
    // many threads should not make it take much of a processor.
    Interval = Busy ? Pace.afterBurst(std::exchange(Spent, {0, 0}))
                    : Pace.drawInterval();
    Interval = std::max(Interval, Searched / Pace.share());
    Due = now() + Interval;
  }

  Threads.finish();
  Result.Obstacle = Threads.obstacle();
  if (int Status = *Program.status(); WIFSIGNALED(Status))
    Result.Signal = WTERMSIG(Status);
  else
    Result.ExitCode = WEXITSTATUS(Status);
  return Result;
}

void linktune::dieOfSignal(int Signal) {
  // The program may have left a core file, which ours must not replace.
  prctl(PR_SET_DUMPABLE, 0);
  signal(Signal, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  raise(Signal);
  _exit(128 + Signal);
}
