//===- Readiness.cpp - Whether this machine can look ahead ----------------===//
//
// Finds out by looking ahead in a child process that does nothing but spin.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Readiness.h"
#include "tools/record/linux/Processor.h"
#include "tools/record/linux/TickEvent.h"
#include "tools/record/linux/Tracee.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <linux/capability.h>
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
  if (!Tracee::attach(Child))
    return explainRefusal(errno);
  std::optional<Registers> State;
  while (!State) {
    kill(Child, SIGURG);
    std::optional<Tracee> Thread = Tracee::await([] { return false; });
    if (!Thread)
      return createStringError("cannot stop a traced process");
    State = readRegisters(Child);
    if (!State) {
      // It was in a system call, so it is given time to get out.
      Thread->resume();
      usleep(100);
      continue;
    }
    CodeFiles Files;
    SeenValues Values;
    std::unique_ptr<LookAhead> Engine = LookAhead::create(Files, Values);
    Expected<Path> P = Engine->follow({Child, Child}, *State, /*MaxBlocks=*/4);
    if (!P)
      return P.takeError();
    if (P->Trace.empty())
      return createStringError(
          "looking ahead does not work here; it needs a processor with XSAVE, "
          "and a real Linux kernel rather than an emulation of one");
  }
  return Error::success();
}

bool linktune::hasLookAhead() { return true; }

Error linktune::checkLookAhead() {
  reserveStandardDescriptors();
  pid_t Parent = getpid();
  pid_t Child = fork();
  if (Child < 0)
    return systemError("cannot start a process");
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t None = signalSet({});
    sigprocmask(SIG_SETMASK, &None, nullptr);
    for (volatile bool Lives = getppid() == Parent; Lives;) {
    }
    _exit(0);
  }
  Error Result = lookAheadIn(Child);
  kill(Child, SIGKILL);
  waitpid(Child, nullptr, 0);
  return Result;
}

Error linktune::checkPerfEvents() {
  // On a real-time kernel, a kernel thread sends the signal some time after the
  // tick, when the target may already be in a system call.
  if (sys::fs::exists("/sys/kernel/realtime"))
    return createStringError("a real-time kernel delivers their ticks late.");
  if (TickEvent(gettid(), gettid(), SIGURG))
    return Error::success();
  return explainPerfFailure();
}

bool linktune::mayTraceStrangers() { return geteuid() == 0 || !yamaScope(); }

bool linktune::isTrustedTracer() {
  static const bool IsTrusted =
      fieldOf(readProc(getpid(), "status"), "CapEff", 16) >> CAP_SYS_PTRACE & 1;
  return IsTrusted;
}
