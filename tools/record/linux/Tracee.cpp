//===- Tracee.cpp - A thread under ptrace ---------------------------------===//

#include "tools/record/linux/Tracee.h"
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

using namespace llvm;
using namespace linktune;

TracerThread::TracerThread(std::function<void()> Body)
    : Thread([this, Body = std::move(Body)] {
        Id = gettid();
        Body();
      }) {}

TracerThread::~TracerThread() {
  Thread.join();
  // A thread can be joined a moment before it has let its tracee go.
  while (!tgkill(getpid(), Id, 0))
    sched_yield();
}

bool Tracee::attach(pid_t Id) {
  return ptrace(PTRACE_SEIZE, Id, nullptr, long(PTRACE_O_TRACEEXEC)) == 0;
}

std::optional<Tracee> Tracee::await(function_ref<bool()> GiveUp) {
  // A stop is looked at but not collected. If the recorder dies at this point,
  // the kernel then still delivers the signal that caused it.
  constexpr int Options = WEXITED | WNOHANG | WNOWAIT | __WALL | __WNOTHREAD;
  // There is no wait with a time limit, so this polls, ever more slowly.
  constexpr long FirstSleep = 20000, LongestSleep = 4000000;
  for (long Sleep = FirstSleep;;
       Sleep = std::min(Sleep * 9 / 8, LongestSleep)) {
    bool IsLast = GiveUp();
    siginfo_t News = {};
    if (waitid(P_ALL, 0, &News, Options))
      return std::nullopt;
    if (News.si_pid && News.si_code == CLD_TRAPPED)
      return Tracee(News.si_pid, News.si_status);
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
  // Once the stop is collected, not even the recorder's death delivers it.
  siginfo_t News;
  waitid(P_PID, Id, &News, WSTOPPED | WNOHANG | __WALL);
  Signal = 0;
}

bool Tracee::isAtExec() const {
  return Status == (PTRACE_EVENT_EXEC << 8 | SIGTRAP);
}

bool Tracee::isAtContinue() const {
  return Status == (PTRACE_EVENT_STOP << 8 | SIGTRAP);
}

uint64_t Tracee::signalMask() const {
  uint64_t Mask = 0;
  ptrace(PTRACE_GETSIGMASK, Id, sizeof(Mask), &Mask);
  return Mask;
}

void Tracee::setSignalMask(uint64_t Mask) {
  ptrace(PTRACE_SETSIGMASK, Id, sizeof(Mask), &Mask);
}

void Tracee::resume() {
  ptrace(PTRACE_CONT, std::exchange(Id, 0), nullptr, long(Signal));
}

void Tracee::detach() {
  if (Id)
    ptrace(PTRACE_DETACH, std::exchange(Id, 0), nullptr, long(Signal));
}
