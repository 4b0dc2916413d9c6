//===- JointOdds.h - The odds of a choice, from others ----------*- C++ -*-===//
//
// Derives the odds of a choice (a branch, select or switch) from the known odds
// of others that test the same values. For example, if `a` holds 90% of the
// time and `b` 50%, then `a && b` holds 45%. If `x == 1` holds 20% of the time
// and `x == 2` 30%, then `x == 1 || x == 2` holds 50%.
//
// The caller lists the possible combinations of states of the tested values,
// called worlds, and the outcome of each choice in each world. Iterative
// proportional fitting then finds a probability for each world: it rescales
// them to match each known choice in turn, until they match all. That assumes
// no more than the known odds imply, so unrelated conditions come out
// independent.
//
// The number of sweeps is bounded. Each costs the number of worlds times the
// number of known choices.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_JOINTODDS_H
#define LINKTUNE_PLUGIN_FLOW_JOINTODDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/SmallVector.h"

namespace linktune {

/// The probability of each outcome of a choice. Empty means unknown.
using Chances = llvm::SmallVector<double, 2>;

/// The outcome that a choice has in each world.
using Outcomes = llvm::SmallVector<unsigned, 8>;

/// Odds count as known if the cases in which the outcome is undetermined are at
/// most this likely.
constexpr double NegligibleDoubt = 0.02;

struct KnownChoice {
  Outcomes In;
  /// The worlds in which the choice is made at all. Its odds are among those.
  llvm::SmallBitVector Reached;
  Chances Odds;
};

struct Deduction {
  enum { Settled, Open, Contradictory } Status;
  Chances Odds = {};
  /// How far the true odds can be from Odds.
  double Doubt = 0;
};

/// The odds of a choice that is made in every world. Where a known choice is
/// not reached, it is taken to have the odds that it has elsewhere.
Deduction deduceOdds(llvm::ArrayRef<KnownChoice> Known, const Outcomes &Asked,
                     unsigned NumOutcomes);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_JOINTODDS_H
