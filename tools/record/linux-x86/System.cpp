//===- System.cpp - Descriptors, signals and small files ------------------===//

#include "tools/record/linux-x86/System.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <chrono>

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

unsigned linktune::yamaScope() {
  return firstNumber(readText("/proc/sys/kernel/yama/ptrace_scope"));
}

double linktune::now() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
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
