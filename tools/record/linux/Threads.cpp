//===- Threads.cpp - The threads of a family of processes -----------------===//

#include "tools/record/linux/Threads.h"
#include "tools/record/linux/System.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace linktune;

std::vector<pid_t> linktune::childrenOf(pid_t Process, pid_t Thread) {
  std::vector<pid_t> Children;
  std::string List = readProc(Process, "task/" + Twine(Thread) + "/children");
  for (StringRef Word : split(List, ' '))
    if (pid_t Child; to_integer(Word, Child))
      Children.push_back(Child);
  return Children;
}

/// A thread's stat file from its third field on. The second is its name, which
/// may hold brackets and spaces.
static std::string statFields(pid_t Process, pid_t Thread) {
  std::string Text = readProc(Process, "task/" + Twine(Thread) + "/stat");
  return StringRef(Text).rsplit(") ").second.str();
}

char linktune::stateOf(pid_t Process, pid_t Thread) {
  return statFields(Process, Thread)[0];
}

/// \p Field is numbered as in proc(5), and \p Text starts with the third.
static uint64_t statNumber(StringRef Text, size_t Field) {
  size_t Index = Field - 3;
  SmallVector<StringRef> Fields;
  SplitString(Text, Fields);
  uint64_t Value = 0;
  return Fields.size() > Index && to_integer(Fields[Index], Value) ? Value : 0;
}

static uint64_t statNumber(ThreadInfo T, size_t Field) {
  return statNumber(statFields(T.Process, T.Id), Field);
}

uint64_t linktune::startTimeOf(pid_t Process) {
  return statNumber({Process, Process}, 22);
}

bool linktune::hasMemory(pid_t Thread) {
  return statNumber({Thread, Thread}, 23);
}

std::optional<sys::fs::UniqueID> linktune::programOf(pid_t Thread) {
  sys::fs::UniqueID File;
  if (sys::fs::getUniqueID(procPath(Thread, "exe"), File))
    return std::nullopt;
  return File;
}

Visit::Visit(ThreadInfo Host) {
  unsigned Processor = statNumber(Host, 39);
  CPU_ZERO(&Allowed);
  sched_getaffinity(0, sizeof(Allowed), &Allowed);
  Others = Allowed;
  CPU_CLR(Processor, &Others);
  cpu_set_t One;
  CPU_XOR(&One, &Allowed, &Others);
  // An empty set is refused, and the thread stays where it is.
  sched_setaffinity(0, sizeof(One), &One);
}

void Visit::leave() { sched_setaffinity(0, sizeof(Others), &Others); }

Visit::~Visit() { sched_setaffinity(0, sizeof(Allowed), &Allowed); }

uint64_t linktune::statusNumber(pid_t Thread, StringRef Name) {
  return fieldOf(readProc(Thread, "status"), Name);
}

uid_t linktune::effectiveUserOf(pid_t Thread) {
  sys::fs::file_status Folder;
  std::ignore = sys::fs::status(procPath(Thread, ""), Folder);
  return Folder.getUser();
}

std::vector<ThreadInfo> linktune::threadsOf(pid_t Process) {
  std::vector<ThreadInfo> Threads;
  for (pid_t Id : numbersIn(procPath(Process, "task")))
    Threads.push_back({Process, Id});
  return Threads;
}

std::vector<ThreadInfo> linktune::findThreads(std::vector<pid_t> Processes) {
  std::vector<ThreadInfo> Threads;
  while (!Processes.empty()) {
    pid_t Process = Processes.back();
    Processes.pop_back();
    if (Process == getpid())
      continue;
    for (ThreadInfo T : threadsOf(Process)) {
      append_range(Processes, childrenOf(Process, T.Id));
      Threads.push_back(T);
    }
  }
  return Threads;
}

CPUTime linktune::familyTime(pid_t Process) {
  double Tick = 1.0 / sysconf(_SC_CLK_TCK);
  CPUTime Sum;
  for (ThreadInfo T : findThreads({Process})) {
    if (T.Id != T.Process)
      continue;
    // Unlike a thread's file, this has the sums over the whole process.
    std::string Text = readProc(T.Process, "stat");
    StringRef Fields = StringRef(Text).rsplit(") ").second;
    Sum += {Tick * (statNumber(Fields, 14) + statNumber(Fields, 16)),
            Tick * (statNumber(Fields, 15) + statNumber(Fields, 17))};
  }
  return Sum;
}

double linktune::threadClock(pid_t Thread) {
  uint64_t Nanoseconds = 0;
  StringRef(readProc(Thread, "schedstat")).consumeInteger(10, Nanoseconds);
  return Nanoseconds * 1e-9;
}

double linktune::processClock(pid_t Process) {
  timespec Time = {0, 0};
  if (clockid_t Clock; !clock_getcpuclockid(Process, &Clock))
    clock_gettime(Clock, &Time);
  return Time.tv_sec + Time.tv_nsec * 1e-9;
}
