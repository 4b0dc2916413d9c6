//===- OddsByCondition.h - Odds from what a choice tests --------*- C++ -*-===//
//
// Finds the odds of a new or changed choice from the facts (see Rewrite.h) that
// tested the same values before the pass.
//
// Weights say how likely a condition is only at the point where it is tested.
// So the facts are added nearest first, and flow/JointOdds.h is run after each
// group, until they determine the odds or contradict each other.
//
// If the pass moved a fact out from under a branch, its odds held only on that
// side of the branch:
//
//   if (a || b) r = a ? x : y;      r = a || b ? (a ? x : y) : r;
//
// `a` is likelier on the left, where it is tested only if `a || b` holds. So
// the enclosing branch is added as a fact too. The numbers of facts and of
// worlds are bounded, which bounds the cost.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYCONDITION_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYCONDITION_H

#include "plugin/analysis/weights/Rewrite.h"

namespace linktune {

/// The odds of \p Now, from the nearest facts that determine its condition.
std::optional<FoundOdds> oddsByCondition(Rewrite &Pass, const Site &Now);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYCONDITION_H
