//===- Job.cpp - The program as its user sees it --------------------------===//

#include "tools/record/linux/Job.h"
#include "tools/record/Recorder.h"
#include "tools/record/linux/Threads.h"
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;

static sigset_t allSignals() {
  sigset_t Set;
  sigfillset(&Set);
  return Set;
}

static bool takePending(const sigset_t &Set) {
  return awaitSignal(Set, /*Seconds=*/0).si_signo;
}

Job::Job() {
  reserveStandardDescriptors();
  sigset_t All = allSignals();
  sigprocmask(SIG_SETMASK, &All, &InheritedMask);
  // If SIGCHLD were ignored, the kernel would discard the program's status.
  struct sigaction Default = {};
  sigaction(SIGCHLD, &Default, &InheritedChildAction);
}

Job::~Job() {
  if (Witness) {
    Witness = Descriptor();
    waitpid(WitnessPid, nullptr, 0);
  }
  // What is pending was meant for the program.
  while (takePending(allSignals())) {
  }
  sigprocmask(SIG_SETMASK, &InheritedMask, nullptr);
}

/// A signal sent to the process group reaches the program by itself, while one
/// sent only to the recorder must be forwarded. The recorder cannot tell the
/// two apart. So it starts a "witness", an idle process in the same group, and
/// asks it whether it got the signal too.
Error Job::startWitness() {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return systemError("cannot create a socket");
  Descriptor Ours(Ends[0]), Theirs(Ends[1]);
  WitnessPid = fork();
  if (WitnessPid < 0)
    return systemError("cannot start a process");
  if (WitnessPid > 0) {
    Witness = std::move(Ours);
    return Error::success();
  }
  prctl(PR_SET_NAME, "signal-witness");
  dup2(*Theirs, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  for (char Signal; read(STDIN_FILENO, &Signal, 1) == 1;) {
    char Got = takePending(signalSet({Signal}));
    send(STDIN_FILENO, &Got, 1, MSG_NOSIGNAL);
  }
  _exit(0);
}

bool Job::groupWasSent(int Signal) {
  char Byte = Signal;
  return send(*Witness, &Byte, 1, MSG_NOSIGNAL) == 1 &&
         read(*Witness, &Byte, 1) == 1 && Byte;
}

/// Closes the recorder's copies of inherited descriptors. Otherwise a pipe,
/// socket or locked file would stay open after the program has closed it.
/// Standard error is kept for the summary, and so are the recorder's own
/// descriptors, which are all close-on-exec.
static void dropInheritedDescriptors() {
  for (int FD : numbersIn(procPath(getpid(), "fd")))
    if (FD > STDERR_FILENO && !fcntl(FD, F_GETFD))
      close(FD);
  Descriptor Null(open("/dev/null", O_RDWR));
  dup2(*Null, STDIN_FILENO);
  dup2(*Null, STDOUT_FILENO);
}

Error Job::start(ArrayRef<const char *> Command,
                 function_ref<void(function_ref<void()>)> BeforeExec) {
  if (Error E = startWitness())
    return E;
  // Orphans stay our descendants, so that we may read their memory.
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  std::vector<const char *> Arguments = Command.vec();
  Arguments.push_back(nullptr);
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return systemError("cannot create a socket");
  Descriptor Ours(Ends[0]);
  Pid = fork();
  if (Pid == 0) {
    close(*Ours);
    char Nothing;
    std::ignore = read(Ends[1], &Nothing, 1);
    sigaction(SIGCHLD, &InheritedChildAction, nullptr);
    sigprocmask(SIG_SETMASK, &InheritedMask, nullptr);
    execvp(Arguments[0], const_cast<char **>(Arguments.data()));
    std::ignore = write(Ends[1], &errno, sizeof(int));
    _exit(1);
  }
  int Failure = errno;
  close(Ends[1]);
  if (Pid > 0)
    BeforeExec([&] { shutdown(*Ours, SHUT_WR); });
  if (Pid < 0 || read(*Ours, &Failure, sizeof(Failure)) > 0)
    return make_error<LaunchError>(Command[0], Failure);
  Executable = executableOf(Pid);
  dropInheritedDescriptors();
  return Error::success();
}

void Job::passOn(const siginfo_t &Info) {
  int Signal = Info.si_signo;
  bool FromProcess = Info.si_code <= SI_USER;
  if (Signal == SIGCHLD || (FromProcess && Info.si_pid == getpid()))
    return;
  if (Signal == SIGTSTP || Signal == SIGTTIN || Signal == SIGTTOU)
    SuspendSignal = Signal;
  else if (Signal == SIGCONT)
    SuspendSignal = 0;

  bool ToGroup = groupWasSent(Signal);
  // What the program sends to its parent must not come back to it.
  if (FromProcess && Info.si_pid == Pid)
    return;
  if (ToGroup) {
    // Without the recorder, a program that makes itself a group leader, as
    // timeout does, would already have led this group and stayed in it. So send
    // the signal to its new group too.
    if (getpgrp() == getpid() && getpgid(Pid) == Pid)
      killpg(Pid, Signal);
  } else if (Info.si_code == SI_QUEUE) {
    sigqueue(Pid, Signal, Info.si_value);
  } else {
    kill(Pid, Signal);
  }
}

/// The shell sees a job as suspended when the recorder stops. So the recorder
/// stops only once the program has. It does not stop if only the program was
/// signalled, because then only the program will be continued.
void Job::suspendIfDue() {
  siginfo_t News = {};
  if (SuspendSignal &&
      !waitid(P_PID, Pid, &News, WSTOPPED | WNOHANG | WNOWAIT) &&
      News.si_code == CLD_STOPPED)
    suspendBy(std::exchange(SuspendSignal, 0));
}

static double secondsIn(timeval Time) {
  return Time.tv_sec + Time.tv_usec * 1e-6;
}

/// A wait also reports a child's ptrace stop, which must be left for the
/// tracing thread. So peek first, and reap only a child that has exited.
void Job::collectChildren() {
  for (idtype_t Which : {P_PID, P_ALL})
    for (siginfo_t News = {};
         !waitid(Which, Pid, &News,
                 WEXITED | WNOHANG | WNOWAIT | __WNOTHREAD) &&
         News.si_pid && News.si_code != CLD_TRAPPED;
         News = {}) {
      int Ending;
      rusage Usage = {};
      if (wait4(News.si_pid, &Ending, WNOHANG, &Usage) == Pid)
        Status = Ending;
      Collected += {secondsIn(Usage.ru_utime), secondsIn(Usage.ru_stime)};
    }
}

CPUTime Job::used() const {
  CPUTime Sum = Collected;
  // Orphans that still run, such as a server that a script left behind.
  for (pid_t Child : childrenOf(getpid(), getpid()))
    Sum += familyTime(Child);
  return Sum;
}

void Job::wait(double Seconds) {
  suspendIfDue();
  siginfo_t Info = awaitSignal(allSignals(), Seconds);
  if (Info.si_signo)
    passOn(Info);
  collectChildren();
}
