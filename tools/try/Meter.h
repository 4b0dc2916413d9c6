//===- Meter.h - The cost of the built programs in a test -------*- C++ -*-===//
//
// Measures the CPU time and peak memory of only the programs that the build
// made. For example, a test script may start a server and drive it with curl.
// Only the server was built, so only its time should count.
//
// getrusage() cannot measure that. The kernel adds up CPU time by parent and
// not by program, and forgets a process as soon as its parent has waited for
// it. So the meter follows the test with ptrace, and reads each process's CPU
// clock when the process calls exec or one of its threads exits.
//
// A process counts if it has mapped an executable or a shared library from the
// build. Those files are recognised by their build IDs, which survive copying
// and stripping.
//
// A thread is stopped only when it starts a thread or a process, calls exec,
// receives a signal or exits. Other system calls run at full speed.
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
  /// With \p FindsAll, the meter keeps looking for built libraries in a process
  /// that is already known to count.
  Meter(const llvm::StringSet<> &BuildIDs, bool FindsAll)
      : BuildIDs(BuildIDs), FindsAll(FindsAll) {}

  /// Starts to trace \p Child and all its future descendants.
  llvm::Error attach(pid_t Child);
  /// Handles a status that waitpid() returned for \p Thread, and resumes it.
  void notice(pid_t Thread, int Status);
  /// Reads the running processes. This is needed because a process may unload a
  /// library before it exits, or be killed without a final ptrace stop.
  void poll();

  struct File {
    std::string BuildID;
    /// The CPU time of the processes in which this was the first built file to
    /// be found.
    double Seconds = 0;
  };
  /// The built files that were seen in use, by path.
  std::map<std::string, File> Files;
  /// The peak resident memory of the largest process that counts.
  double PeakBytes = 0;
  /// The signal with which a process that counts has crashed, or zero.
  int Crash = 0;

  /// All files whose code was mapped, built or not.
  auto mappedPaths() const {
    return llvm::map_range(Known, [](const auto &Entry) -> llvm::StringRef {
      return Entry.first.first;
    });
  }
  double seconds() const;
  /// Whether any process that counts is still running.
  bool isCounting() const;

private:
  struct Process {
    /// The file that its time is charged to, or null if it does not count.
    File *Account = nullptr;
    /// Its CPU clock when it was last read, or when it last called exec.
    double Clock = 0;
  };

  void findFiles(pid_t Thread, Process &P);
  void readClock(pid_t Id, Process &P);
  void read(pid_t Id, pid_t Thread);

  const llvm::StringSet<> &BuildIDs;
  bool FindsAll;
  llvm::DenseMap<pid_t, Process> Processes;
  /// Each file that has been seen, by path and inode. The value is null if the
  /// file is not from the build.
  std::map<std::pair<std::string, uint64_t>, File *> Known;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_METER_H
