//===- Tracee.cpp - A thread under ptrace ---------------------------------===//

#include "tools/record/linux/Tracee.h"
#include <algorithm>
#include <ctime>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

using namespace llvm;
using namespace linktune;

bool Tracee::attach(pid_t Id) {
  constexpr long Options =
      PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
  return ptrace(PTRACE_SEIZE, Id, nullptr, Options) == 0;
}

std::optional<Tracee> Tracee::await(function_ref<bool()> GiveUp) {
  // WNOWAIT peeks at a stop without consuming it. If the recorder dies at this
  // point, the kernel then still delivers the signal that caused it.
  constexpr int Options = WEXITED | WNOHANG | WNOWAIT | __WALL | __WNOTHREAD;
  // There is no wait with a time limit, so this polls, ever more slowly.
  constexpr long FirstSleep = 20000, LongestSleep = 1000000;
  for (long Sleep = FirstSleep;;
       Sleep = std::min(Sleep * 9 / 8, LongestSleep)) {
    bool IsLast = GiveUp();
    siginfo_t News = {};
    if (waitid(P_ALL, 0, &News, Options))
      return std::nullopt;
    if (News.si_pid && News.si_code == CLD_TRAPPED) {
      Tracee Stopped(News.si_pid, News.si_status);
      // An exec may have changed the thread's ID. The kernel then refuses all
      // requests until the stop is consumed.
      if (Stopped.isAtExec())
        Stopped.dropSignal();
      return Stopped;
    }
    if (News.si_pid || IsLast)
      return std::nullopt;
    timespec Time = {0, Sleep};
    nanosleep(&Time, nullptr);
  }
}

Tracee::Tracee(pid_t Id, int Status)
    : Id(Id), Status(Status), Signal(Status < NSIG ? Status : 0) {}

Tracee &Tracee::operator=(Tracee &&Other) noexcept {
  std::swap(Id, Other.Id);
  std::swap(Status, Other.Status);
  std::swap(Signal, Other.Signal);
  return *this;
}

siginfo_t Tracee::signalInfo() const {
  siginfo_t Info = {};
  ptrace(PTRACE_GETSIGINFO, Id, nullptr, &Info);
  return Info;
}

void Tracee::dropSignal() {
  // Consume the stop, so that the signal is not delivered even if the recorder
  // dies.
  siginfo_t News;
  waitid(P_PID, Id, &News, WSTOPPED | WNOHANG | __WALL);
  Signal = 0;
}

bool Tracee::isAtExec() const {
  return Status == (PTRACE_EVENT_EXEC << 8 | SIGTRAP);
}

void Tracee::resume() {
  ptrace(PTRACE_CONT, std::exchange(Id, 0), nullptr, long(Signal));
}

void Tracee::detach() {
  if (Id)
    ptrace(PTRACE_DETACH, std::exchange(Id, 0), nullptr, long(Signal));
}
