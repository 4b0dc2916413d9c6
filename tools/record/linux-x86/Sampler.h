//===- Sampler.h - Takes bursts from running threads ------------*- C++ -*-===//
//
// A burst starts when a running thread is stopped, and is a fixed number of
// blocks long. The sandbox cannot make a system call, and ending there would
// under-count the code that follows one. So the thread is left to run through
// the call itself, and the burst goes on from the other side.
//
// A thread is detached at the end of its burst, unless it makes large transfers
// (Transfers.h). Then it is escorted: it stays attached, and stops at each end
// of every system call, for as long as the overhead pays for that.
//
// Nothing here blocks on a thread: the caller reports each stop as it comes.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_SAMPLER_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_SAMPLER_H

#include "tools/record/Recorder.h"
#include "tools/record/linux-x86/MirrorPool.h"
#include "tools/record/linux-x86/Transfers.h"
#include "llvm/ADT/DenseSet.h"
#include <random>

namespace linktune {

/// All times are in seconds.
class Sampler {
public:
  Sampler(CodeFiles &Files, Tally &Bursts, const RecordOptions &Options)
      : Bursts(Bursts), Options(Options), Mirrors(Files) {}

  /// What a stop costs its thread while the recorder is waking up, and while
  /// the thread is. The recorder's clock shows neither.
  static constexpr double CostOfStop = 40e-6;
  /// How long a thread may sleep in a call, and still have its burst go on.
  static constexpr double MaxSleep = 1;
  static constexpr double WatchInterval = 0.001;

  /// No burst is to stand for the time that \p Processes have used so far.
  void ignoreThePast(std::vector<pid_t> Processes);

  /// After Watching, call again in WatchInterval.
  enum Outcome { Nobody, Watching, Asked };

  /// Asks one of the running threads of \p Processes and their descendants to
  /// stop. \p Interval is the time since the last outcome but Watching.
  Outcome interruptOne(std::vector<pid_t> Processes, double Interval);

  /// Deals with a stop of an attached thread, and lets the thread go on.
  void onStop(pid_t Thread, int Status);

  /// Ends the burst of a thread that has exited.
  void onExit(pid_t Thread);

  /// Whether the tracer should leave, to let go of a thread that sleeps.
  bool holdsSleeper() const;

  /// From now on, each thread is detached at the first stop where that is safe.
  void startLeaving();
  /// Whether the tracer's exit would now break no system call.
  bool mayLeave() const;
  /// The tracer has exited. Ends the bursts that were under way.
  void onLeft();

  /// The processor time that the recorder and its sandboxes have used.
  double processorTimeUsed() const;

  /// How many threads are usually running, when any is.
  double parallelism() const { return MeanRunning; }

  /// The latest reason that a thread could not be looked at, if any.
  std::string obstacle() const;

private:
  /// A burst that is under way.
  struct Progress {
    Burst Gathered;
    uint64_t AddressAfterCall = 0;
    unsigned Calls = 0;
    double Paused = 0, QueuedAtLastStop = 0;
  };
  struct Attachment {
    pid_t Process = 0;
    /// It has been asked to stop, and has not.
    bool Interrupted = false;
    /// It is between the stops at the two ends of a system call.
    bool InCall = false;
    /// When it was last let go on, and its processor time at the first look
    /// after that.
    double ResumedAt = 0;
    std::optional<double> ClockAtResume;
    /// The time up to which the stops of its escort are paid for.
    double PaidUntil = 0;
    /// The processor time that it can be expected to use between bursts.
    double UsualGap = 0;
    std::optional<Progress> Current;
  };
  /// What is remembered of a thread between its bursts.
  struct History {
    double ClockAtLastStop = 0;
    bool WasStopped = false, MakesLargeTransfers = false;
  };

  void search(std::vector<pid_t> Processes);
  bool isAttached(pid_t Thread);
  bool mayInterrupt(ThreadInfo T);
  Outcome goOnWatching(double Interval);
  Outcome interrupt(ThreadInfo T, double Interval);
  bool advance(std::optional<Tracee> &Thread, Attachment &A);
  bool enterCall(Tracee &Thread, Attachment &A, bool WasInterrupted);
  bool lookAhead(std::optional<Tracee> &Thread, Attachment &A);
  bool escort(Tracee &Thread, Attachment &A);
  static void runToCall(Tracee &Thread, Attachment &A);
  double weigh(pid_t Thread, const Attachment &A);
  void endBurst(Attachment &A);

  Tally &Bursts;
  const RecordOptions &Options;
  MirrorPool Mirrors;
  /// The threads that were running at every look since the last search.
  std::vector<ThreadInfo> Running;
  size_t BurstsUntilSearch = 0;
  std::optional<Watch> Watched;
  /// How often a thread was not stopped for fear of cutting a transfer short.
  uint64_t Spared = 0;
  llvm::DenseSet<pid_t> Refused;
  std::map<pid_t, Attachment> Attached;
  llvm::DenseMap<pid_t, History> Histories;
  bool Leaving = false;
  std::minstd_rand Random{std::random_device()()};
  double SandboxTime = 0, MeanRunning = 1;
  std::string Obstacle;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_SAMPLER_H
