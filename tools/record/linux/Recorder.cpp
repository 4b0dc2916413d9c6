//===- Recorder.cpp - Records on Linux ------------------------------------===//
//
// The main thread looks after the target: its signals, its exit and its new
// threads. Another takes the bursts.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Recorder.h"
#include "tools/record/Readiness.h"
#include "tools/record/linux/Job.h"
#include "tools/record/linux/Service.h"
#include "tools/record/linux/Stopper.h"
#include "tools/record/linux/Worker.h"
#include "llvm/Support/FileSystem.h"
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;

static std::string executableOf(pid_t Process) {
  SmallString<128> Path;
  std::ignore = sys::fs::real_path(procPath(Process, "exe"), Path);
  return std::string(Path);
}

/// Records until the target says that it is over, and leaves no thread held.
static void run(Target &Program, Stopper &Stops, Sampler &Threads,
                ProgressFn Progress) {
  askForPromptWaking();
  Worker Server([&] { Stops.serve(); });
  if (!Server)
    Threads.noteObstacle(CannotStartThread);
  while (!Program.isOver()) {
    Progress(Threads.bursts());
    Program.wait(Server ? Stops.attend() : 1);
  }
  if (Server)
    Stops.finish();
}

Expected<Recording> linktune::record(ArrayRef<const char *> Command,
                                     const RecordOptions &Options,
                                     ProgressFn Progress) {
  Recording Result(Options);
  Job Program;
  {
    Sampler Threads(Result, Options);
    Expected<std::unique_ptr<Stopper>> Stops = createAgentStopper(Threads);
    if (!Stops)
      return Stops.takeError();
    if (Error E = Program.start(Command, [&](function_ref<void()> Proceed) {
          (*Stops)->launch(Program.pid(), Command[0], Proceed);
        }))
      return E;
    Result.Executable = executableOf(Program.pid());
    run(Program, **Stops, Threads, Progress);
  }
  // Only now are the sandboxes gone, which would pass for the program's
  // orphans.
  Result.Used = Program.used();
  if (int Status = *Program.status(); WIFSIGNALED(Status))
    Result.Signal = WTERMSIG(Status);
  else
    Result.ExitCode = WEXITSTATUS(Status);
  return Result;
}

Expected<Recording> linktune::record(int Pid, double Seconds,
                                     const RecordOptions &Options,
                                     ProgressFn Progress) {
  if (Error E = Service::check(Pid))
    return E;
  if (Error E = checkPerfEvents())
    return createStringError(
        "cannot record process " + Twine(Pid) +
        ": only a perf event can stop a running process without harm, and " +
        toString(std::move(E)) +
        " Or start the program under `linktune record --`, which needs none.");

  Recording Result(Options);
  {
    Service Program(Pid, Seconds);
    Sampler Threads(Result, Options);
    Result.Executable = executableOf(Pid);
    do
      run(Program, *createPerfStopper(Pid, Threads), Threads, Progress);
    while (Program.suspendIfDue());
    Result.Used = Program.used();
    Result.ServiceExited = Program.hasExited();
  }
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
