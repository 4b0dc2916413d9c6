//===- Statistics.h - A speed-up and its uncertainty ------------*- C++ -*-===//
//
// Estimates a speed-up and its 95% confidence interval from noisy timings.
//
// Each round of a race times the baseline, a copy of it, and the other build.
// That gives two ratios, baseline / other and copy / other, in which a slow
// drift of the machine cancels out. The speed-up is a trimmed geometric mean of
// the ratios: the highest and the lowest fifth are dropped, so that a disturbed
// run does not count.
//
// The interval is Yuen's for a trimmed mean, with each round as one
// observation. It is then widened by the measured difference between the
// baseline and its copy, because a difference that also appears between
// identical programs is not a gain.
//
// For example, let the baseline and its copy take 120 ms in each of six rounds.
// The other build takes 100 ms in five rounds, and 150 ms in one. That round is
// dropped, so the speed-up is 1.20. The other rounds agree exactly, so the
// interval has its least width, from 1.188 to 1.212.
//
// The cost is that of sorting the ratios.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_STATISTICS_H
#define LINKTUNE_TOOLS_TRY_STATISTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace linktune::trial {

/// With fewer rounds, the interval is too unreliable to be useful.
constexpr size_t LeastRounds = 6;
/// The least half-width of an interval, as a fraction. Merely moving a
/// program's code in memory changes its speed by this much.
constexpr double Resolution = 0.01;

struct Gain {
  /// The baseline's time divided by the other's, and its 95% interval.
  double Speedup, Low, High;
  /// The same ratio for the copy of the baseline.
  double Copy;
  /// Whether the interval is so narrow that more rounds would add little.
  bool IsPrecise;

  bool isFaster() const { return Low > 1; }
  bool isSlower() const { return High < 1; }
  llvm::StringRef verdict() const {
    return isFaster() ? "faster" : isSlower() ? "slower" : "no-difference";
  }
};

/// Each list has a positive time for each of at least LeastRounds rounds.
Gain estimateGain(llvm::ArrayRef<double> Baseline, llvm::ArrayRef<double> Copy,
                  llvm::ArrayRef<double> Other);

double median(llvm::ArrayRef<double> Values);
/// The median absolute deviation, as a fraction of the median.
double spread(llvm::ArrayRef<double> Values);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_STATISTICS_H
