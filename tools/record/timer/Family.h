//===- Family.h - The code of each recorded process -------------*- C++ -*-===//
//
// A sample has only an address. What that means follows from the records before
// it: a new process has its parent's code, an exec clears it, and a mapping
// adds to it. Of a process that those do not explain, /proc is asked.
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

  /// Looks at a process that is running already, through one of its threads.
  void meet(pid_t Process, pid_t Thread) { find(Process, Thread); }

  /// Records must come in the order of their times.
  void add(PerfRecord R);

private:
  struct Member {
    /// Null if it has gone before it could be looked at. It is shared with
    /// snapshots and with children until it changes.
    std::shared_ptr<CodeMap> Code;
    llvm::SmallDenseSet<pid_t> Threads;
    /// Whether the last that was heard of it was an exec.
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
