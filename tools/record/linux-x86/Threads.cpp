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

bool linktune::isRunning(pid_t Process, pid_t Thread) {
  // The state follows the name, which may itself hold brackets.
  std::string Status = readProc(Process, "task/" + Twine(Thread) + "/stat");
  return StringRef(Status).rsplit(')').second.starts_with(" R");
}

bool linktune::isTraced(pid_t Thread) {
  return !StringRef(readProc(Thread, "status")).contains("\nTracerPid:\t0\n");
}

std::vector<ThreadInfo> linktune::findThreads(std::vector<pid_t> Processes) {
  std::vector<ThreadInfo> Threads;
  while (!Processes.empty()) {
    pid_t Process = Processes.back();
    Processes.pop_back();
    std::error_code Gone;
    for (sys::fs::directory_iterator
             Task("/proc/" + Twine(Process) + "/task", Gone),
         End;
         !Gone && Task != End; Task.increment(Gone)) {
      pid_t Id;
      if (!to_integer(sys::path::filename(Task->path()), Id))
        continue;
      append_range(Processes, childrenOf(Process, Id));
      Threads.push_back({Process, Id});
    }
  }
  return Threads;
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
