//===- Timers.h - The timers of a family of processes -----------*- C++ -*-===//
//
// New threads and processes inherit a thread's perf events, and keep them
// across an exec. But an inherited event can have a buffer only if it is bound
// to one processor. So each timer consists of one event for every processor.
// The records of one thread are thus spread over all the buffers, and must be
// sorted by time.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_TIMERS_H
#define LINKTUNE_TOOLS_RECORD_TIMER_TIMERS_H

#include "tools/record/timer/PerfRing.h"
#include "tools/record/timer/Rates.h"

namespace linktune {

/// Measures the seconds that a sample takes from its thread. That is several
/// times more in a virtual machine. Fails if perf events cannot be used.
llvm::Expected<double> measureSampleCost();

/// The samples a second beyond which the kernel throttles a timer.
double maxSampleRate();

class Timers {
public:
  explicit Timers(const Rates &Chosen) : Chosen(Chosen) {}

  /// Call this first.
  llvm::Error mapBuffers();

  /// Samples \p Thread, and all that it starts: from now, or \p FromExec. It is
  /// no error if the thread has gone.
  llvm::Error attach(pid_t Thread, bool FromExec);

  void endDense();

  /// Returns records in order of time. It holds back the newest, since an
  /// earlier record may yet turn up in another buffer. Everything that had been
  /// written by the previous call is returned.
  std::vector<PerfRecord> read();

  /// How many records were dropped because a buffer was full.
  uint64_t lost() const;

private:
  int tryToMap(size_t Bytes);
  void anchor(pid_t Thread);

  Rates Chosen;
  /// By processor.
  std::map<int, PerfRing> Rings;
  std::vector<Descriptor> Steady, Dense;
  /// By thread, for live threads that have started others. See anchor().
  std::map<pid_t, Descriptor> Anchors;
  std::vector<PerfRecord> Waiting;
  /// The losses that the buffers reported, and those that events counted before
  /// they were closed.
  uint64_t LostInRings = 0, LostByClosed = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_TIMERS_H
