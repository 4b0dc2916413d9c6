//===- Pacer.h - How often to take a burst ----------------------*- C++ -*-===//
//
// A recording earns credit as the program runs, and spends it on bursts. While
// bursts keep finding edges that no earlier one took, it spends all that it
// earns. When they find none, it falls back to its least share and saves the
// rest, up to the allowance. So the start of a run is sampled densely, and so
// is a new phase that comes after a dull one.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_PACER_H
#define LINKTUNE_TOOLS_RECORD_PACER_H

#include <cstddef>

namespace linktune {

/// What a recording may cost.
struct Budget {
  /// The least and the most that it adds, as shares of the running time.
  double Least, Most;
  /// The seconds that it may add on top, so that a short run yields enough.
  double Allowance;
};

/// All times are in seconds.
class Pacer {
public:
  explicit Pacer(Budget Limits) : Limits(Limits), Credit(Limits.Allowance) {}

  /// The program has run for this much longer.
  void earn(double Ran);

  /// A burst has cost this much, and found so many new edges.
  void spend(double Cost, size_t NewEdges);

  /// Whether so much has been overspent that there must be no burst for now.
  bool isInDebt() const;

  /// How long the program should run from one burst to the next.
  double interval() const;

private:
  Budget Limits;
  double Credit;
  /// From 1 while new code turns up, down to 0.
  double Interest = 1;
  double MeanCost = 0.001;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_PACER_H
