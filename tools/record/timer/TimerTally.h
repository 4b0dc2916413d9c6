//===- TimerTally.h - The sum of a timer's samples --------------*- C++ -*-===//
//
// Samples are counted by address, so memory follows the code that ran and not
// the length of the run. Of those with a copy of the stack, a fixed number are
// kept, drawn evenly from the whole run.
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
  /// The samples from now on stand for \p Seconds each.
  void setPeriod(double Seconds) { Period = Seconds; }

  void add(CodeAddress Address);
  /// Offers the snapshot of a sample that has been added.
  void offer(Snapshot Thread);
  void addLost(uint64_t Count) { Lost += Count; }

  uint64_t taken() const { return Taken; }

  /// The samples at each address. Where they stand for different times, they
  /// are weighted, and scaled to their effective number as bursts are. That is
  /// the number of those in the binaries that \p Matter.
  std::map<CodeAddress, uint64_t>
  hits(llvm::function_ref<bool(unsigned Binary)> Matter) const;

  /// The share of \p Seconds of user time that no sample, taken or lost, stands
  /// for.
  double missedShareOf(double Seconds) const;

  /// Fits counts to the samples, as the importer does.
  llvm::Expected<Findings> finish(CodeFiles &Files) const;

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
