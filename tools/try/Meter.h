//===- Meter.h - The cost of the built programs in a test -------*- C++ -*-===//
//
// A test may be a script that starts a server and a client, and only the server
// was built. The kernel adds up CPU time by parent and not by program, and
// forgets a process as soon as its parent has waited for it. So the meter
// follows the test with ptrace, which stops a thread where it starts another,
// runs a new program, takes a signal or exits, and reads its clock there.
//
// A process counts if it has mapped an executable or a shared library of the
// build. Those are known by their build IDs, which copying and stripping keep.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_METER_H
#define LINKTUNE_TOOLS_TRY_METER_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <map>
#include <sys/types.h>

namespace linktune::trial {

class Meter {
public:
  /// With \p FindsAll, it also looks for more libraries in a process that is
  /// known to count.
  Meter(const llvm::StringSet<> &BuildIDs, bool FindsAll)
      : BuildIDs(BuildIDs), FindsAll(FindsAll) {}

  /// Follows \p Child, and all that it will start.
  llvm::Error attach(pid_t Child);
  /// Takes what waitpid() said of a thread, and lets it go on.
  void notice(pid_t Thread, int Status);
  /// Looks at the processes that are running. One may unload a library before
  /// it exits, or be killed with no last stop.
  void poll();

  struct File {
    std::string BuildID;
    /// Those of the processes in which it was the first built file.
    double Seconds = 0;
  };
  /// The built files that were seen in use, by path.
  std::map<std::string, File> Files;
  /// That of the largest process.
  double PeakBytes = 0;
  /// The signal of a fault that ended one of them, or zero.
  int Crash = 0;

  /// All files whose code was mapped, built or not.
  auto mappedPaths() const {
    return llvm::map_range(Known, [](const auto &Entry) -> llvm::StringRef {
      return Entry.first.first;
    });
  }
  double seconds() const;
  /// Whether a process that counts is still there.
  bool isCounting() const;

private:
  struct Process {
    /// Null unless the process counts.
    File *Account = nullptr;
    /// Its clock when it was last read, or when it began its present program.
    double Clock = 0;
  };

  void findFiles(pid_t Thread, Process &P);
  void readClock(pid_t Id, Process &P);
  void read(pid_t Id, pid_t Thread);

  const llvm::StringSet<> &BuildIDs;
  bool FindsAll;
  llvm::DenseMap<pid_t, Process> Processes;
  /// Each file that has been seen, by path and inode. Null if it is not built.
  std::map<std::pair<std::string, uint64_t>, File *> Known;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_METER_H
