//===- Recorder.cpp - Records on Linux ------------------------------------===//

#include "tools/record/Recorder.h"
#include "tools/record/linux/Methods.h"
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;

Expected<Recording> linktune::record(ArrayRef<const char *> Command,
                                     const RecordOptions &Options,
                                     ProgressFn Progress) {
  Recording Result(Options);
  Job Program;
  if (Error E = Options.How == Method::Timer
                    ? sampleByTimer(Program, Command, Options, Result, Progress)
                    : lookAhead(Program, Command, Options, Result, Progress))
    return E;
  Result.Executable = Program.executable();
  // This must wait until the sandboxes have exited, or they would be counted as
  // orphans of the program.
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
  bool IsTimed = Options.How == Method::Timer;
  if (Error E = Service::check(Pid, /*WillTrace=*/!IsTimed))
    return E;
  Recording Result(Options);
  Service Program(Pid, Seconds);
  Result.Executable = executableOf(Pid);
  if (Error E = IsTimed ? sampleByTimer(Program, Options, Result, Progress)
                        : lookAhead(Program, Options, Result, Progress))
    return E;
  Result.Used = Program.used();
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
