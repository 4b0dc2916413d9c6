//===- Readiness.cpp - Whether this machine can record --------------------===//
//
// Finds out by looking ahead in a child process that does nothing but spin.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Readiness.h"
#include "tools/record/linux-x86/Mirror.h"
#include "tools/record/linux-x86/Threads.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;

static Error explainRefusal(int Number) {
  StringRef Remedy =
      "A seccomp filter or a security module forbids it. In a container, "
      "allow it with `--cap-add=SYS_PTRACE`.";
  unsigned Scope = yamaScope();
  if (tracerOf(getpid()))
    Remedy = "Linktune is itself being traced. Run it outside the debugger or "
             "strace.";
  else if (Scope == 2)
    Remedy = "Yama allows it to root alone. Record as root, or run `sudo "
             "sysctl kernel.yama.ptrace_scope=1`.";
  else if (Scope == 3)
    Remedy = "Yama forbids it until the next boot. Set "
             "kernel.yama.ptrace_scope to 1 in /etc/sysctl.d, and restart.";
  return createStringError(
      toString(systemError("recording needs ptrace", Number)) + ". " + Remedy);
}

static Error lookAheadIn(pid_t Child) {
  if (!Tracee::attach(Child) || !Tracee::interrupt(Child))
    return explainRefusal(errno);
  siginfo_t Stop;
  if (waitid(P_PID, Child, &Stop, WSTOPPED | WEXITED | WNOWAIT))
    return systemError("cannot wait for a traced process");

  Tracee Thread(Child, Stop.si_status);
  CodeFiles Files;
  Expected<std::unique_ptr<Mirror>> M = Mirror::create(Child, Files);
  if (!M)
    return M.takeError();
  if ((*M)->lookAhead(Thread, /*MaxBlocks=*/4).Trace.empty())
    return createStringError(
        "looking ahead does not work here; it needs a processor with XSAVE, "
        "and a real Linux kernel rather than an emulation of one");
  return Error::success();
}

Error linktune::checkRecorder() {
  reserveStandardDescriptors();
  pid_t Parent = getpid();
  pid_t Child = fork();
  if (Child < 0)
    return systemError("cannot start a process");
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    while (getppid() == Parent) {
    }
    _exit(0);
  }
  Error Result = lookAheadIn(Child);
  kill(Child, SIGKILL);
  waitpid(Child, nullptr, 0);
  return Result;
}

bool linktune::mayTraceStrangers() { return geteuid() == 0 || !yamaScope(); }
