//===- Recorder.h - Records a command or a process --------------*- C++ -*-===//
//
// The interface that a platform implements in order to record. Code for one
// operating system or processor lives in a folder of that name. Unsupported.cpp
// is used on platforms that have none. See docs/internals/look-ahead.md and
// docs/internals/timer.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_RECORDER_H
#define LINKTUNE_TOOLS_RECORD_RECORDER_H

#include "tools/record/CPUTime.h"
#include "tools/record/CodeFiles.h"
#include "tools/record/Pacer.h"
#include "tools/record/Tally.h"
#include "tools/record/timer/TimerTally.h"
#include "llvm/Support/Error.h"
#include <set>

namespace linktune {

enum class Method { LookAhead, Timer };

struct RecordOptions {
  Method How = Method::LookAhead;
  Budget Limits = {0.03, 0.2, 1};
  size_t BurstBlocks = 100000;
  /// Whether bursts may exceed BurstBlocks, where ticks are too rare or the
  /// heap is large.
  bool MayStretch = true;
  /// How many bursts to keep, or zero for all.
  size_t KeptBursts = 0;
  /// Whether the program was running already. Its clients may be waiting, so
  /// pauses must be short.
  bool IsLive = false;
};

struct Recording {
  explicit Recording(const RecordOptions &Options)
      : Files(/*HoldAll=*/Options.IsLive), Bursts(Options.KeptBursts) {}

  CodeFiles Files;
  /// What look-ahead has found.
  Tally Bursts;
  SeenValues Values;
  /// What the timer has found.
  TimerTally Timer;
  /// The processor time that the recorded processes used during the recording.
  CPUTime Used;
  /// The executable that the command first ran.
  std::string Executable;
  /// Why some threads could not be recorded.
  std::set<std::string> Obstacles;
  /// How the command ended: with an exit code, or else by a signal.
  int ExitCode = 0, Signal = 0;
  /// Whether the recording of a running process ended because the process did.
  bool ServiceExited = false;
};

/// The command could not be started.
class LaunchError : public llvm::ErrorInfo<LaunchError, llvm::StringError> {
public:
  LaunchError(llvm::StringRef Program, int Number)
      : ErrorInfo("cannot run '" + Program + "': " + std::strerror(Number),
                  std::error_code(Number, std::generic_category())) {}

  static inline char ID;
};

/// Is called often during a recording, with the bursts or samples so far.
using ProgressFn = llvm::function_ref<void(uint64_t)>;

/// Runs \p Command to its end.
llvm::Expected<Recording> record(llvm::ArrayRef<const char *> Command,
                                 const RecordOptions &Options,
                                 ProgressFn Progress);

/// Records the process \p Pid and its descendants for \p Seconds, which may be
/// infinite, or until it exits or the user interrupts.
llvm::Expected<Recording> record(int Pid, double Seconds,
                                 const RecordOptions &Options,
                                 ProgressFn Progress);

/// Ends this process as \p Signal ended the program.
[[noreturn]] void dieOfSignal(int Signal);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_RECORDER_H
