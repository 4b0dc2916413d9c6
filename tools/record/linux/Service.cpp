//===- Service.cpp - A process that was running already -------------------===//

#include "tools/record/linux/Service.h"
#include "tools/record/linux/System.h"
#include "tools/record/linux/Threads.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;
using namespace linktune;

/// The seconds between looks at whether the service is still there.
constexpr double CheckInterval = 0.25;

/// A process lives on while any of its threads does.
static bool isGone(pid_t Pid) {
  char State = stateOf(Pid, Pid);
  return !State ||
         ((State == 'Z' || State == 'X') && statusNumber(Pid, "Threads") <= 1);
}

static std::string remedyForRefusal(pid_t Pid, bool WillTrace) {
  if (geteuid() == 0)
    return "Even root needs CAP_SYS_PTRACE for that: in a container, allow it "
           "with `--cap-add=SYS_PTRACE`.";
  if (statusNumber(Pid, "Uid") != geteuid())
    return "It belongs to another user. Record as root.";
  if (WillTrace && yamaScope())
    return "Yama restricts tracing. Record as root, or run `sudo sysctl "
           "kernel.yama.ptrace_scope=0`.";
  return "It has changed its user or group, has capabilities, or is not "
         "dumpable. Record as root.";
}

static bool is32Bit(pid_t Thread) {
  std::string Path = procPath(Thread, "exe");
  Descriptor File(open(Path.c_str(), O_RDONLY | O_CLOEXEC));
  char Class;
  return pread(*File, &Class, 1, ELF::EI_CLASS) == 1 &&
         Class == ELF::ELFCLASS32;
}

Error Service::refuse(pid_t Pid, const Twine &Reason) {
  return createStringError("cannot record process " + Twine(Pid) + ": " +
                           Reason);
}

Error Service::check(pid_t Pid, bool WillTrace) {
  auto Refuse = [&](const Twine &Reason) { return refuse(Pid, Reason); };
  if (!stateOf(Pid, Pid) && kill(Pid, 0) && errno == EPERM)
    return Refuse("/proc hides it from this user. Record as root.");
  if (isGone(Pid))
    return Refuse("there is no such process. Find its number with `pidof` or "
                  "`ps` here: a process has another number in its container.");
  if (pid_t Process = statusNumber(Pid, "Tgid"); Process != Pid)
    return Refuse("that is the number of a thread. Use `--pid " +
                  Twine(Process) + "`, which records all its threads.");
  if (Pid == getpid())
    return Refuse("it is the recorder itself.");

  for (ThreadInfo T : threadsOf(Pid)) {
    if (pid_t Tracer = tracerOf(T.Id); Tracer && WillTrace)
      return Refuse("it is being traced by process " + Twine(Tracer) + " (" +
                    StringRef(readProc(Tracer, "comm")).trim() +
                    "), and can have only one tracer. End that one first.");
    if (stateOf(Pid, T.Id) == 'T')
      return Refuse("it is stopped. Continue it with `kill -CONT " +
                    Twine(Pid) + "`.");
  }
  // Opening a thread's memory takes the same permission as tracing it, and
  // opening its map the same as sampling it.
  for (ThreadInfo T : threadsOf(Pid)) {
    if (stateOf(Pid, T.Id) == 'Z')
      continue;
    std::string Memory = procPath(T.Id, WillTrace ? "mem" : "maps");
    if (!Descriptor(open(Memory.c_str(), O_RDONLY | O_CLOEXEC)) &&
        (errno == EACCES || errno == EPERM))
      return Refuse("permission to " + Twine(WillTrace ? "trace" : "sample") +
                    " it is denied. " + remedyForRefusal(Pid, WillTrace));
    if (is32Bit(T.Id))
      return Refuse("it is a 32-bit program, and only 64-bit ones can be.");
    if (!readProc(T.Id, "maps").empty())
      return Error::success();
  }
  return Refuse("it is part of the kernel, or is exiting.");
}

Service::Service(pid_t Pid, double Seconds)
    : Pid(Pid), StartTime(startTimeOf(Pid)), End(now() + Seconds),
      AtStart(familyTime(Pid)), Latest(AtStart) {
  reserveStandardDescriptors();
  Awaited = signalSet({SIGINT, SIGTERM});
  // If these were ignored when we started, as under nohup, leave them ignored.
  for (int Signal : {SIGHUP, SIGTSTP, SIGTTIN, SIGTTOU}) {
    struct sigaction Inherited;
    if (!sigaction(Signal, nullptr, &Inherited) &&
        Inherited.sa_handler != SIG_IGN)
      sigaddset(&Awaited, Signal);
  }
  sigprocmask(SIG_BLOCK, &Awaited, nullptr);
}

void Service::wait(double Seconds) {
  if (!Ended)
    Seconds = std::min({Seconds, End - now(), CheckInterval});
  int Signal = awaitSignal(Awaited, Seconds).si_signo;
  if (Signal == SIGTSTP || Signal == SIGTTIN || Signal == SIGTTOU)
    SuspendSignal = Signal;
  else if (Signal)
    Ended = true;

  double Now = now();
  if (Now >= NextCheck) {
    NextCheck = Now + CheckInterval;
    Exited |= isGone(Pid) || startTimeOf(Pid) != StartTime;
    if (Now >= NextReading)
      readTime();
  }
  Ended |= Exited || Now >= End;
}

void Service::readTime() {
  // A service may have thousands of threads, and each has files to read.
  constexpr double ShareOfTime = 0.001;
  double Start = now();
  if (Exited)
    return;
  // The sums fall when a process exits and is not waited for.
  if (CPUTime Time = familyTime(Pid);
      Time.User >= Latest.User && Time.Kernel >= Latest.Kernel)
    Latest = Time;
  NextReading = Start + (now() - Start) / ShareOfTime;
}

CPUTime Service::used() {
  readTime();
  return {Latest.User - AtStart.User, Latest.Kernel - AtStart.Kernel};
}

bool Service::suspendIfDue() {
  if (!Ended && SuspendSignal)
    suspendBy(std::exchange(SuspendSignal, 0));
  return !Ended;
}
