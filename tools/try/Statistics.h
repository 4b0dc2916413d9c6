//===- Statistics.h - A speed-up and its uncertainty ------------*- C++ -*-===//
//
// Each round of a race times the baseline, a copy of it, and the other build.
// That gives two ratios, baseline to other and copy to other, in which a slow
// drift of the machine cancels. The speed-up is the mean of their logarithms
// without the highest and the lowest fifth, so a disturbed run does not count.
//
// The interval is Yuen's for a trimmed mean, with a round as one observation.
// It is then widened by how far the copy read from the baseline: what the race
// finds between two equal programs cannot count as a gain.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_STATISTICS_H
#define LINKTUNE_TOOLS_TRY_STATISTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace linktune::trial {

/// Fewer give no interval worth having.
constexpr size_t LeastRounds = 6;
/// No interval is narrower than this share to either side. Moving a program's
/// code about in memory changes its speed by as much.
constexpr double Resolution = 0.01;

struct Gain {
  /// The baseline's time divided by the other's, and its 95% interval.
  double Speedup, Low, High;
  /// The same ratio for the copy of the baseline.
  double Copy;
  /// Whether more rounds would add little.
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
/// The median distance from the median, as a share of that.
double spread(llvm::ArrayRef<double> Values);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_STATISTICS_H
