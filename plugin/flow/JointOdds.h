//===- JointOdds.h - The odds of a choice, from others ----------*- C++ -*-===//
//
// Choices (branches, selects, switches) that test the same few things are all
// decided by which of a small number of possible worlds is the real one. Known
// odds constrain how likely each world is. The likelihoods that meet those
// constraints and assume no more make unrelated conditions independent, equal
// ones equal, and exclusive ones add up.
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

/// Odds are known if what they leave open is at most this likely.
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
  /// How far from those the true odds can be.
  double Doubt = 0;
};

/// The odds of a choice that is made in every world. Where a known choice is
/// not reached, it is taken to have the odds that it has elsewhere.
Deduction deduceOdds(llvm::ArrayRef<KnownChoice> Known, const Outcomes &Asked,
                     unsigned NumOutcomes);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_JOINTODDS_H
