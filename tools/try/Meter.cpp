//===- Meter.cpp - The cost of the built programs in a test ---------------===//

#include "tools/try/Meter.h"
#include "tools/record/linux/Mappings.h"
#include "tools/record/linux/System.h"
#include "tools/record/linux/Threads.h"
#include "tools/try/LinkedFile.h"
#include <sys/ptrace.h>
#include <sys/wait.h>

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

Error Meter::attach(pid_t Child) {
  constexpr long Options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                           PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                           PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL;
  if (ptrace(PTRACE_SEIZE, Child, nullptr, Options))
    return systemError("cannot trace the test");
  return Error::success();
}

void Meter::findFiles(pid_t Thread, Process &P) {
  for (const Mapping &M : readMappings(Thread)) {
    if (!M.isFileCode())
      continue;
    auto [Entry, IsNew] = Known.try_emplace({M.Name, M.Inode});
    if (IsNew)
      if (std::string ID = buildIDAt(pathTo(Thread, M)); BuildIDs.contains(ID))
        Entry->second = &Files.try_emplace(M.Name, File{ID}).first->second;
    if (!P.Account)
      P.Account = Entry->second;
  }
}

void Meter::readClock(pid_t Id, Process &P) {
  double Clock = std::max(P.Clock, processClock(Id));
  if (P.Account)
    P.Account->Seconds += Clock - P.Clock;
  P.Clock = Clock;
}

/// Reads the process \p Id through one of its threads.
void Meter::read(pid_t Id, pid_t Thread) {
  Process &P = Processes[Id];
  if (!P.Account || FindsAll)
    findFiles(Thread, P);
  if (!P.Account)
    return;
  readClock(Id, P);
  PeakBytes = std::max(PeakBytes, 1024.0 * statusNumber(Thread, "VmHWM"));
}

double Meter::seconds() const {
  double Sum = 0;
  for (const File &F : make_second_range(Files))
    Sum += F.Seconds;
  return Sum;
}

bool Meter::isCounting() const {
  return any_of(make_second_range(Processes),
                [](const Process &P) { return P.Account; });
}

void Meter::poll() {
  for (pid_t Id : to_vector(make_first_range(Processes)))
    read(Id, Id);
}

void Meter::notice(pid_t Thread, int Status) {
  if (!WIFSTOPPED(Status)) {
    if (Processes.lookup(Thread).Account && WIFSIGNALED(Status) &&
        is_contained({SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP},
                     WTERMSIG(Status)))
      Crash = WTERMSIG(Status);
    Processes.erase(Thread);
    return;
  }
  long Signal = WSTOPSIG(Status);
  int Event = Status >> 16;
  if (Event == PTRACE_EVENT_STOP && Signal != SIGTRAP) {
    // This is a group-stop, as from SIGSTOP, so the process must stay stopped.
    ptrace(PTRACE_LISTEN, Thread, nullptr, nullptr);
    return;
  }
  if (Event == PTRACE_EVENT_EXEC) {
    Process &P = Processes[Thread];
    readClock(Thread, P);
    P.Account = nullptr;
    findFiles(Thread, P);
  } else if (Event == PTRACE_EVENT_EXIT) {
    if (pid_t Id = statusNumber(Thread, "Tgid"))
      read(Id, Thread);
  } else if (Event == PTRACE_EVENT_STOP &&
             pid_t(statusNumber(Thread, "Tgid")) == Thread) {
    Processes.try_emplace(Thread);
  }
  ptrace(PTRACE_CONT, Thread, nullptr, Event ? 0 : Signal);
}
