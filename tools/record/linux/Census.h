//===- Census.h - Keeps up with a program's threads -------------*- C++ -*-===//
//
// With --pid, the recorder is not attached, so it is not told of new threads
// and processes. A walk through /proc finds them all, but is too slow to catch
// a process that lives for two milliseconds. So between walks, the census reads
// the most recent PID from /proc/loadavg, and examines only the IDs that were
// allocated since it last looked.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_CENSUS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_CENSUS_H

#include "tools/record/linux/System.h"
#include "tools/record/linux/Threads.h"
#include "llvm/ADT/DenseSet.h"

namespace linktune {

class Census {
public:
  struct Findings {
    std::vector<ThreadInfo> Threads;
    /// Whether those are all the threads, and not just the new ones.
    bool AreAll;
  };

  /// The program is \p Root and its descendants.
  explicit Census(pid_t Root) : Root(Root) {}

  /// Full walks are spaced so that they take about \p Share of the time.
  Findings look(double Share);

private:
  pid_t lastNumber() const;

  pid_t Root;
  Descriptor LoadFile{open("/proc/loadavg", O_RDONLY | O_CLOEXEC)};
  llvm::DenseSet<pid_t> Processes;
  /// The tasks up to this number have been looked at.
  pid_t Seen = 0;
  double NextWalk = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_CENSUS_H
