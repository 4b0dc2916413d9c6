//===- Runner.cpp - Runs the commands of a trial --------------------------===//

#include "tools/try/Runner.h"
#include "tools/record/linux/System.h"
#include "tools/record/linux/Threads.h"
#include "tools/support/Text.h"
#include "tools/try/Meter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// The seconds between polls of a running command.
static constexpr double PollInterval = 0.02;
/// The seconds that a process has to end by itself, and again after SIGTERM.
static constexpr double Grace = 1;

std::string Exit::describe() const {
  if (TimedOut)
    return "did not end";
  if (WIFSIGNALED(Status))
    return "was killed by a signal (" +
           std::string(strsignal(WTERMSIG(Status))) + ")";
  return "exited with status " + itostr(WEXITSTATUS(Status));
}

Runner::Runner(Progress &Shown) : Shown(Shown), Inherited(children()) {
  reserveStandardDescriptors();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  Stops = signalSet({SIGINT, SIGTERM, SIGQUIT});
  // Under nohup, the trial outlives its terminal.
  struct sigaction Hangup;
  if (!sigaction(SIGHUP, nullptr, &Hangup) && Hangup.sa_handler != SIG_IGN)
    sigaddset(&Stops, SIGHUP);
  Awaited = Stops;
  sigaddset(&Awaited, SIGCHLD);
  sigset_t Blocked = Awaited;
  sigaddset(&Blocked, SIGPIPE);
  sigprocmask(SIG_BLOCK, &Blocked, nullptr);
}

Error Runner::poll() {
  Shown.tick();
  if (!Interruption)
    Interruption = awaitSignal(Stops, 0).si_signo;
  return Interruption ? createStringError("interrupted") : Error::success();
}

Expected<pid_t> Runner::start(const Invocation &Command, Meter *M) {
  auto Create = [](const std::string &Path) {
    return Descriptor(open(Path.c_str(),
                           O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC,
                           0666));
  };
  Descriptor Input(open("/dev/null", O_RDONLY | O_CLOEXEC)),
      Output = Create(Command.Output),
      Errors = Create(Command.Errors.empty() ? Command.Output : Command.Errors);
  int Ends[2];
  if (!Input || !Output || !Errors || pipe2(Ends, O_CLOEXEC))
    return systemError("cannot write '" + Command.Output + "'");
  Descriptor Gate(Ends[0]), Hold(Ends[1]);
  std::vector<char *> Words = pointersTo(Command.Words),
                      Environment = pointersTo(Command.Environment);

  pid_t Child = fork();
  if (Child < 0)
    return systemError("cannot start a command");
  if (!Child) {
    setsid();
    sigset_t None = signalSet({});
    sigprocmask(SIG_SETMASK, &None, nullptr);
    dup2(*Input, STDIN_FILENO);
    dup2(*Output, STDOUT_FILENO);
    dup2(*Errors, STDERR_FILENO);
    // Wait until the parent has attached the meter, and closed the pipe.
    close(*Hold);
    if (char Byte; !read(*Gate, &Byte, 1) && !chdir(Command.Folder.c_str()))
      execve(Words[0], Words.data(), Environment.data());
    perror(Words[0]);
    _exit(127);
  }
  if (Error E = M ? M->attach(Child) : Error::success()) {
    kill(Child, SIGKILL);
    return E;
  }
  return Child;
}

void Runner::wait(double Seconds, Meter *M, function_ref<bool()> IsDone) {
  for (double NextPoll = now() + PollInterval;;) {
    int Status;
    pid_t Thread = waitpid(-1, &Status, WNOHANG | __WALL);
    if (Thread > 0 && M)
      M->notice(Thread, Status);
    if (Thread == Root && !WIFSTOPPED(Status))
      RootStatus = Status;
    if (IsDone() || Seconds <= 0)
      return;
    if (now() >= NextPoll) {
      // Count polls and not elapsed time, so that a command does not time out
      // because the trial was suspended.
      Seconds -= PollInterval;
      if (M)
        M->poll();
      consumeError(poll());
      NextPoll = now() + PollInterval;
    }
    if (Thread <= 0)
      if (int Signal = awaitSignal(Awaited, NextPoll - now()).si_signo;
          Signal && Signal != SIGCHLD)
        Interruption = Signal;
  }
}

std::vector<pid_t> Runner::children() const {
  return childrenOf(getpid(), getpid());
}

void Runner::stopLeftovers(Meter *M) {
  auto Left = [&] {
    std::vector<pid_t> Own = children();
    erase_if(Own, [&](pid_t Id) { return is_contained(Inherited, Id); });
    return Own;
  };
  auto AllGone = [&] { return Left().empty(); };
  // A script may tell its server to stop, and not wait for that.
  if (M && RootStatus)
    wait(Grace, M, [&] { return !M->isCounting(); });
  // Give up in the end. A process that survives SIGKILL belongs to another
  // user, or is stuck in the kernel.
  for (int Signal : {SIGTERM, SIGKILL, SIGKILL, SIGKILL}) {
    for (ThreadInfo T : findThreads(Left()))
      if (T.Id == T.Process)
        kill(T.Process, Signal);
    wait(Grace, M, AllGone);
  }
}

Expected<Exit> Runner::run(const Invocation &Command, Meter *M) {
  if (Error E = poll())
    return E;
  if (Error E = start(Command, M).moveInto(Root))
    return E;
  RootStatus.reset();
  double Began = now();
  wait(Command.Seconds, M, [&] { return RootStatus || Interruption; });
  Exit Result = {RootStatus.value_or(0), !RootStatus, now() - Began};
  stopLeftovers(M);
  if (Error E = poll())
    return E;
  return Result;
}

Error trial::errorWithLog(const Twine &Cause, StringRef Log) {
  constexpr size_t MaxLines = 12, MaxColumns = 400;
  auto File = MemoryBuffer::getFile(Log);
  StringRef Text = File ? (*File)->getBuffer().rtrim() : "";
  SmallVector<StringRef, 0> All;
  Text.split(All, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  ArrayRef<StringRef> Last = ArrayRef(All).take_back(MaxLines);

  std::string Message = printable(Cause.str());
  auto Quote = [&](StringRef Line) {
    Message += "\n  | " + printable(Line.take_front(MaxColumns));
  };
  // A parallel build goes on for a while after its first error, so quote that
  // error too if it is not among the last lines.
  auto *First = find_if(All, [](StringRef L) { return L.contains("error: "); });
  if (First < Last.begin()) {
    Quote(*First);
    Quote("...");
  }
  for_each(Last, Quote);
  return createStringError(Message + "\nThe log is " + printable(Log));
}
