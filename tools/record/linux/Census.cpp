//===- Census.cpp - Keeps up with a program's threads ---------------------===//

#include "tools/record/linux/Census.h"

using namespace llvm;
using namespace linktune;

pid_t Census::lastNumber() const {
  char Text[128];
  ssize_t Size = std::max<ssize_t>(pread(*LoadFile, Text, sizeof(Text), 0), 0);
  pid_t Last = 0;
  StringRef(Text, Size).trim().rsplit(' ').second.getAsInteger(10, Last);
  return Last;
}

Census::Findings Census::look(double Share) {
  constexpr double ShortestGap = 0.05, LongestGap = 2;
  double Start = now();
  pid_t Last = lastNumber();
  if (Start >= NextWalk) {
    std::vector<ThreadInfo> All = findThreads({Root});
    Processes.clear();
    for (ThreadInfo T : All)
      Processes.insert(T.Process);
    Seen = Last;
    NextWalk =
        Start + std::clamp((now() - Start) / Share, ShortestGap, LongestGap);
    return {std::move(All), true};
  }

  // If the machine is that busy, or the numbers have wrapped, the next walk
  // finds what this misses.
  constexpr pid_t MaxAtOnce = 256;
  Seen = std::clamp(Seen, Last - MaxAtOnce, Last);
  std::vector<ThreadInfo> New;
  for (; Seen < Last; ++Seen) {
    pid_t Id = Seen + 1;
    std::string Status = readProc(Id, "status");
    pid_t Process = fieldOf(Status, "Tgid");
    if (Process && Process != getpid() &&
        (Processes.contains(Process) ||
         Processes.contains(fieldOf(Status, "PPid")))) {
      Processes.insert(Process);
      New.push_back({Process, Id});
    }
  }
  return {std::move(New), false};
}
