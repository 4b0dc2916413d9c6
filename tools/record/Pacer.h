//===- Pacer.h - How often to take a burst ----------------------*- C++ -*-===//
//
// Chooses the interval between bursts, so that a recording keeps within its
// overhead and spends most where the program does something new.
//
// The pacer is a token bucket. Credit accrues at the rate Budget::Most as the
// program runs, and each burst is paid for from it. While bursts keep finding
// edges that no earlier burst took, all the credit is spent. When they find
// none, spending falls to Budget::Least, and the rest is saved, up to the
// allowance.
//
// For example, a command starts with 1 s of credit, earns 20% and spends at
// least 3%. Its start is sampled densely. Once it repeats itself, bursts that
// cost 1 ms come about every 33 ms. If it then enters a new phase, the savings
// pay for dense sampling again. Each operation takes constant time.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_PACER_H
#define LINKTUNE_TOOLS_RECORD_PACER_H

#include <cstddef>

namespace linktune {

/// What a recording may cost.
struct Budget {
  /// The lowest and highest overhead, as fractions of the running time.
  double Least, Most;
  /// Extra seconds that it may cost, so that a short run yields enough.
  double Allowance;
};

/// All times are in seconds.
class Pacer {
public:
  explicit Pacer(Budget Limits) : Limits(Limits), Credit(Limits.Allowance) {}

  /// The program has run for this much longer.
  void earn(double Ran);

  /// Charges \p Cost for a burst that found \p NewEdges edges for the first
  /// time.
  void spend(double Cost, size_t NewEdges);

  /// Whether the budget is so overspent that no burst may be taken for now.
  bool isInDebt() const;

  /// How long the program should run from one burst to the next.
  double interval() const;

private:
  Budget Limits;
  double Credit;
  /// The fraction of the affordable rate to use. It is 1 while new edges keep
  /// appearing, and otherwise decays towards 0.
  double Interest = 1;
  double MeanCost = 0.001;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_PACER_H
