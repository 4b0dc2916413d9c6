//===- Sampler.h - Turns stopped threads into bursts ------------*- C++ -*-===//
//
// Decides which ticks become bursts, and how long those are. It connects a
// Stopper, which controls the threads, to the Pacer and the Tally. For each
// tick, a stopper calls onTick(). If that returns true, it stops the thread and
// calls onStop().
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_SAMPLER_H
#define LINKTUNE_TOOLS_RECORD_LINUX_SAMPLER_H

#include "tools/record/Recorder.h"
#include "tools/record/linux/Processor.h"
#include <atomic>
#include <mutex>

namespace linktune {

/// All times are in seconds.
class Sampler {
public:
  Sampler(Recording &Result, const RecordOptions &Options);

  /// A thread has had a tick. Since its last, it has used \p ProcessorTime, of
  /// which about \p UserTime was in user code. Returns whether to stop it.
  bool onTick(double UserTime, double ProcessorTime);

  /// May be called just before \p T is stopped, and shortens its pause.
  void prepare(ThreadInfo T) { Engine->prepare(T); }

  /// Looks ahead in \p T, and calls \p Release as soon as the thread may
  /// resume. \p Release returns the user time that the burst represents.
  void onStop(ThreadInfo T, const Registers &State,
              llvm::function_ref<double()> Release);

  /// The stopper has made the present pause this much longer.
  void addCost(double Seconds) { AddedCost += Seconds; }

  /// The stopper cannot deliver ticks at shorter intervals than this.
  void setShortestPeriod(double Seconds) { ShortestPeriod = Seconds; }

  // Any thread may call the next three at any time.

  /// The user time that a thread should have from one tick to the next.
  double period() const { return Period; }

  uint64_t bursts() const { return Bursts; }

  /// Notes why some part of the program is not recorded.
  void noteObstacle(const llvm::Twine &Reason);

private:
  double processorTimeUsed() const;
  void updatePeriod();
  size_t burstLength() const;

  Recording &Result;
  const RecordOptions &Options;
  std::atomic<double> Period = 0;
  std::atomic<uint64_t> Bursts = 0;
  std::mutex ObstacleLock;

  std::unique_ptr<LookAhead> Engine;
  double UsedAtLastStop, MeanPageWork = 0, MeanBlocks = 1, AddedCost = 0;
  Pacer Pace;
  /// Moving averages of the time from one tick to the next.
  double MeanUserTime = 0, MeanProcessorTime = 0, MeanElapsed = 0;
  double LastTick, UserTimeSeen = 0;
  double ShortestPeriod = 50e-6;
  /// How many times longer a burst is because ticks are scarce.
  double Stretch = 1;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_SAMPLER_H
