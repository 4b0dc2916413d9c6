//===- Family.h - The code of each recorded process -------------*- C++ -*-===//
//
// A sample has only a run-time address. To turn that into a file and an offset,
// this replays the kernel's records in order: a new process inherits its
// parent's mappings, an exec clears them, and an mmap adds one. For a process
// that the records do not explain, the mappings are read from /proc.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_FAMILY_H
#define LINKTUNE_TOOLS_RECORD_TIMER_FAMILY_H

#include "tools/record/Recorder.h"
#include "tools/record/timer/PerfRing.h"
#include "llvm/ADT/DenseSet.h"

namespace linktune {

class Family {
public:
  explicit Family(Recording &Result) : Result(Result) {}

  /// Reads the mappings of a process that is already running, through one of
  /// its threads.
  void meet(pid_t Process, pid_t Thread) { find(Process, Thread); }

  /// Records must come in the order of their times.
  void add(PerfRecord R);

private:
  struct Member {
    /// Null if the process exited before its mappings could be read. It is
    /// shared with snapshots and with children, and copied on write.
    std::shared_ptr<CodeMap> Code;
    llvm::SmallDenseSet<pid_t> Threads;
    /// Whether it has mapped nothing since its last exec.
    bool IsBare = false;
  };

  Member &find(pid_t Process, pid_t Thread);
  void map(Member &Owner, pid_t Thread, const Mapping &M, double Age);
  void addSample(const Member &Owner, PerfRecord::Sample Sample);
  void removeThread(pid_t Process, pid_t Thread);

  Recording &Result;
  std::map<pid_t, Member> Members;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_FAMILY_H
