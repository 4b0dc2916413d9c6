//===- TimerTally.h - The sum of a timer's samples --------------*- C++ -*-===//
//
// Samples are counted by address, so memory depends on how much code ran, not
// on the length of the run. A fixed number of stack copies are kept, by
// reservoir sampling over the whole run.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_TIMERTALLY_H
#define LINKTUNE_TOOLS_RECORD_TIMER_TIMERTALLY_H

#include "tools/record/CodeFiles.h"
#include "tools/record/Tally.h"
#include "tools/record/timer/Unwinder.h"

namespace linktune {

class TimerTally {
public:
  /// Each sample from now on represents \p Seconds.
  void setPeriod(double Seconds) { Period = Seconds; }

  void add(CodeAddress Address);
  /// Offers the snapshot of a sample that has been added.
  void offer(Snapshot Thread);
  void addLost(uint64_t Count) { Lost += Count; }

  uint64_t taken() const { return Taken; }

  /// The samples at each address, weighted by the time that each represents,
  /// and scaled to their effective number (Tally.h). Only the samples in
  /// binaries that \p Matter decide that scale.
  std::map<CodeAddress, uint64_t>
  hits(llvm::function_ref<bool(unsigned Binary)> Matter) const;

  /// The fraction of \p Seconds of user time that is not accounted for by
  /// samples, whether taken or lost.
  double missedShareOf(double Seconds) const;

  /// Fits counts to the samples, as the importer does.
  llvm::Expected<RecordedCounts> finish(CodeFiles &Files) const;

private:
  StackSamples unwindAll(const BinaryTable &Binaries) const;

  double Period = 0;
  llvm::DenseMap<CodeAddress, double> SecondsAt;
  struct Weights {
    double Sum = 0, Squares = 0;
  };
  std::map<unsigned, Weights> ByBinary;
  uint64_t Taken = 0, Lost = 0;

  std::vector<Snapshot> Snapshots;
  uint64_t Offered = 0;
  std::minstd_rand Random{std::random_device()()};
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_TIMERTALLY_H
