//===- System.cpp - Descriptors, signals and small files ------------------===//

#include "tools/record/linux/System.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <chrono>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

using namespace llvm;
using namespace linktune;

static std::string readText(const Twine &Path) {
  auto Text = MemoryBuffer::getFileAsStream(Path);
  return Text ? (*Text)->getBuffer().str() : "";
}

static uint64_t firstNumber(StringRef Text, unsigned Radix = 10) {
  uint64_t Value = 0;
  Text.ltrim().consumeInteger(Radix, Value);
  return Value;
}

std::string linktune::installedPath(StringRef Name) {
  SmallString<128> Path(sys::fs::getMainExecutable(nullptr, nullptr));
  sys::path::remove_filename(Path);
  sys::path::append(Path, "..", Name);
  return std::string(Path);
}

std::vector<int> linktune::numbersIn(const Twine &Folder) {
  std::vector<int> Numbers;
  std::error_code Gone;
  for (sys::fs::directory_iterator Entry(Folder, Gone), End;
       !Gone && Entry != End; Entry.increment(Gone))
    if (int Number; to_integer(sys::path::filename(Entry->path()), Number))
      Numbers.push_back(Number);
  return Numbers;
}

std::string linktune::procPath(pid_t Id, const Twine &Name) {
  return ("/proc/" + Twine(Id) + "/" + Name).str();
}

std::string linktune::readProc(pid_t Id, const Twine &Name) {
  return readText(procPath(Id, Name));
}

uint64_t linktune::fieldOf(StringRef Text, StringRef Name, unsigned Radix) {
  for (StringRef Line : split(Text, '\n'))
    if (Line.consume_front(Name) && Line.consume_front(":"))
      return firstNumber(Line, Radix);
  return 0;
}

uint64_t linktune::kernelSetting(StringRef Name) {
  return firstNumber(readText("/proc/sys/kernel/" + Name));
}

Error linktune::explainPerfFailure(int Number) {
  if (Number != EACCES && Number != EPERM)
    return createStringError(
        toString(systemError("perf events do not work", Number)) +
        ". They need a Linux kernel with CONFIG_PERF_EVENTS, not an emulation "
        "of one, and in a container `--cap-add=PERFMON`.");
  return createStringError(
      toString(systemError("perf events are denied", Number)) +
      (kernelSetting("perf_event_paranoid") > 2
           ? ". Allow them with `sudo sysctl kernel.perf_event_paranoid=2`, "
             "or in a container with `--cap-add=PERFMON`."
           : ". kernel.perf_event_paranoid allows them, so a seccomp filter or "
             "a security module does not. In a container, allow them with "
             "`--cap-add=PERFMON`."));
}

void linktune::raiseFileLimit() {
  if (rlimit Files; !getrlimit(RLIMIT_NOFILE, &Files)) {
    Files.rlim_cur = Files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &Files);
  }
}

std::string linktune::executableOf(pid_t Process) {
  SmallString<128> Path;
  std::ignore = sys::fs::real_path(procPath(Process, "exe"), Path);
  return std::string(Path);
}

double linktune::now() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// On a busy machine, a recorder that waited its turn would prolong every stop.
/// Since Linux 6.12, a task that asks for short time slices gets them promptly.
void linktune::askForPromptWaking() {
  constexpr unsigned long SlackNanoseconds = 1000;
  prctl(PR_SET_TIMERSLACK, SlackNanoseconds);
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

sigset_t linktune::signalSet(std::initializer_list<int> Signals) {
  sigset_t Set;
  sigemptyset(&Set);
  for (int Signal : Signals)
    sigaddset(&Set, Signal);
  return Set;
}

siginfo_t linktune::awaitSignal(const sigset_t &Set, double Seconds) {
  constexpr long Billion = 1000000000;
  long Nanoseconds = std::max(Seconds, 0.0) * Billion;
  timespec Timeout = {Nanoseconds / Billion, Nanoseconds % Billion};
  siginfo_t Info = {};
  sigtimedwait(&Set, &Info, &Timeout);
  return Info;
}

void linktune::suspendBy(int Signal) {
  sigset_t Set = signalSet({Signal});
  raise(Signal);
  sigprocmask(SIG_UNBLOCK, &Set, nullptr);
  sigprocmask(SIG_BLOCK, &Set, nullptr);
}
