//===- Recorder.cpp - Records on x86-64 Linux -----------------------------===//
//
// The recorder's one loop. It sleeps until a burst is due, a thread has stopped
// or a signal has come.
//
// ptrace can detach a thread only by stopping it, which would break the system
// call that it sleeps in. But when a tracer exits, the kernel lets its tracees
// go as they are. So the loop runs in a thread, which ends when that is needed.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Recorder.h"
#include "tools/record/Pacer.h"
#include "tools/record/linux-x86/Job.h"
#include "tools/record/linux-x86/Sampler.h"
#include "tools/record/linux-x86/Service.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>

using namespace llvm;
using namespace linktune;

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

static std::string executableOf(pid_t Process) {
  SmallString<128> Path;
  std::ignore = sys::fs::real_path(procPath(Process, "exe"), Path);
  return std::string(Path);
}

namespace {

class Loop {
public:
  Loop(Target &Program, const RecordOptions &Options, Recording &Result,
       function_ref<void(const Tally &)> Tick)
      : Program(Program), Options(Options), Result(Result), Tick(Tick),
        Threads(Result.Files, Result.Bursts, Options),
        Pace(Options.Overhead, Options.Allowance) {
    askForPromptWaking();
    if (Options.IsLive)
      Threads.ignoreThePast(Program.processes());
  }

  /// Records until the target says that it is over, and leaves no thread
  /// attached.
  void run();

private:
  void trace();
  void windDown();
  unsigned handleNews();
  void startBurst();

  Target &Program;
  const RecordOptions &Options;
  Recording &Result;
  function_ref<void(const Tally &)> Tick;
  Sampler Threads;
  Pacer Pace;
  double Interval = Pace.drawInterval(), Due = 0;
  /// What is left of the interval while there is no tracer.
  double Remaining = Interval;
  Pacer::Cost Spent = {0, 0};
  const unsigned Processors = hardware_concurrency().compute_thread_count();
};

} // namespace

/// Returns how many stops there were.
unsigned Loop::handleNews() {
  // A stop is looked at but not collected. If the recorder dies at this point,
  // the kernel then still delivers the signal that caused it. WCONTINUED would
  // take news that belongs to a traced process's parent.
  constexpr int Anything = WEXITED | WSTOPPED | WNOHANG | WNOWAIT | __WALL;
  unsigned Stops = 0;
  for (siginfo_t News = {}; !waitid(P_ALL, 0, &News, Anything) && News.si_pid;
       News = {}) {
    if (News.si_code == CLD_TRAPPED) {
      Threads.onStop(News.si_pid, News.si_status);
      ++Stops;
      continue;
    }
    if (News.si_code != CLD_STOPPED)
      Threads.onExit(News.si_pid);
    Program.collect(News.si_pid);
  }
  return Stops;
}

void Loop::startBurst() {
  Tick(Result.Bursts);
  double Used = Threads.processorTimeUsed();
  Sampler::Outcome Found = Threads.interruptOne(Program.processes(), Interval);
  double Searched = Threads.processorTimeUsed() - Used;
  // The search pauses nothing, but a service may have no processor to spare.
  if (Options.IsLive && Found != Sampler::Nobody)
    Spent.Elapsed += Searched;
  if (Found == Sampler::Watching) {
    Due = now() + Sampler::WatchInterval;
    return;
  }
  // A pause holds up one of a service's threads, and the others go on.
  if (Options.IsLive && Found == Sampler::Asked)
    Spent.Elapsed /= std::clamp<double>(Threads.parallelism(), 1, Processors);
  Interval = Found == Sampler::Asked
                 ? Pace.afterBurst(std::exchange(Spent, {0, 0}))
                 : Pace.drawInterval();
  // A program with very many threads must not keep the recorder searching.
  Interval = std::max(Interval, Searched / Pace.share());
  Due = now() + Interval;
}

void Loop::trace() {
  Due = now() + Remaining;
  while (!Program.isOver() && !Threads.holdsSleeper()) {
    Program.wait(std::min(Due - now(), Sampler::MaxSleep));
    double Woken = now(), Used = Threads.processorTimeUsed();
    unsigned Stops = handleNews();
    // An interval is time in which the program is left to run.
    double Handled = now();
    Due += Handled - Woken;
    Used = Threads.processorTimeUsed() - Used;
    Spent.Processor += Used;
    // The recorder shares a processor with a service's thread, so while it
    // waits the thread is running.
    Spent.Elapsed +=
        (Options.IsLive ? Used : Handled - Woken) + Stops * Sampler::CostOfStop;
    if (Handled >= Due && !Program.isOver())
      startBurst();
  }
  Remaining = Due - now();
}

void Loop::windDown() {
  // A thread that waits for a disk may not stop for a long time.
  double Deadline = now() + 1;
  for (Threads.startLeaving(); !Threads.mayLeave() && now() < Deadline;) {
    Program.wait(0.001);
    handleNews();
  }
}

void Loop::run() {
  while (!Program.isOver()) {
    pid_t Tracer;
    std::thread([&] {
      Tracer = gettid();
      trace();
      windDown();
    }).join();
    // A thread can be joined a moment before it has let its tracees go.
    while (!tgkill(getpid(), Tracer, 0))
      sched_yield();
    Threads.onLeft();
  }
  Result.Obstacle = Threads.obstacle();
}

Expected<Recording> linktune::record(ArrayRef<const char *> Command,
                                     const RecordOptions &Options,
                                     function_ref<void(const Tally &)> Tick) {
  Job Program;
  if (Error E = Program.start(Command))
    return E;

  Recording Result(Options);
  Result.Executable = executableOf(Program.pid());
  Loop(Program, Options, Result, Tick).run();
  if (int Status = *Program.status(); WIFSIGNALED(Status))
    Result.Signal = WTERMSIG(Status);
  else
    Result.ExitCode = WEXITSTATUS(Status);
  return Result;
}

Expected<Recording> linktune::record(int Pid, double Seconds,
                                     const RecordOptions &Options,
                                     function_ref<void(const Tally &)> Tick) {
  if (Error E = Service::check(Pid))
    return E;

  Service Program(Pid, Seconds);
  Recording Result(Options);
  Result.Executable = executableOf(Pid);
  Loop Recorder(Program, Options, Result, Tick);
  do
    Recorder.run();
  while (Program.suspendIfDue());
  Result.ServiceExited = Program.hasExited();
  return Result;
}

void linktune::dieOfSignal(int Signal) {
  // The program may have left a core file, which ours must not replace.
  prctl(PR_SET_DUMPABLE, 0);
  signal(Signal, SIG_DFL);
  sigset_t None = signalSet({});
  sigprocmask(SIG_SETMASK, &None, nullptr);
  raise(Signal);
  _exit(128 + Signal);
}
