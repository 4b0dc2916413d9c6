//===- Threads.cpp - The threads of a family of processes -----------------===//

#include "tools/record/linux-x86/Threads.h"
#include "tools/record/linux-x86/System.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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

/// \p Field is numbered as in proc(5).
static uint64_t statNumber(ThreadInfo T, size_t Field) {
  size_t Index = Field - 3;
  std::string Text = statFields(T.Process, T.Id);
  SmallVector<StringRef> Fields;
  SplitString(Text, Fields);
  uint64_t Value = 0;
  return Fields.size() > Index && to_integer(Fields[Index], Value) ? Value : 0;
}

uint64_t linktune::startTimeOf(pid_t Process) {
  return statNumber({Process, Process}, 22);
}

unsigned linktune::processorOf(ThreadInfo T) { return statNumber(T, 39); }

uint64_t linktune::statusNumber(pid_t Thread, StringRef Name) {
  return fieldOf(readProc(Thread, "status"), Name);
}

std::vector<ThreadInfo> linktune::threadsOf(pid_t Process) {
  std::vector<ThreadInfo> Threads;
  std::error_code Gone;
  for (sys::fs::directory_iterator Task(procPath(Process, "task"), Gone), End;
       !Gone && Task != End; Task.increment(Gone))
    if (pid_t Id; to_integer(sys::path::filename(Task->path()), Id))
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

/// The nanoseconds that a thread has run, and that it has waited to.
static std::pair<uint64_t, uint64_t> schedulerTimes(pid_t Thread) {
  std::string Text = readProc(Thread, "schedstat");
  StringRef Rest = Text;
  uint64_t Ran = 0, Waited = 0;
  Rest.consumeInteger(10, Ran);
  Rest.ltrim().consumeInteger(10, Waited);
  return {Ran, Waited};
}

double linktune::threadClock(pid_t Thread) {
  return schedulerTimes(Thread).first * 1e-9;
}

double linktune::timeQueued(pid_t Thread) {
  return schedulerTimes(Thread).second * 1e-9;
}

double linktune::shareOnProcessor(pid_t Thread) {
  auto [Ran, Waited] = schedulerTimes(Thread);
  return Ran ? double(Ran) / (Ran + Waited) : 1;
}

double linktune::processClock(pid_t Process) {
  timespec Time = {0, 0};
  if (clockid_t Clock; !clock_getcpuclockid(Process, &Clock))
    clock_gettime(Clock, &Time);
  return Time.tv_sec + Time.tv_nsec * 1e-9;
}
