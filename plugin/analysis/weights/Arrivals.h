//===- Arrivals.h - Branches that some predecessors decide ------*- C++ -*-===//
//
// If a branch's outcome is known for one predecessor, SimplifyCFG sends that
// predecessor straight to the successor. It leaves the branch its old weights,
// which are then wrong:
//
//   join: p = phi [true, sure], [d, unsure]
//         br p
//
// If `sure` brought half the flow and the branch was true 60% of the time, it
// is true for only 20% of the flow that still reaches it.
//
// This computes those odds before the pass runs. Each predecessor's share comes
// from the weights of a bounded number of branches above it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ARRIVALS_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ARRIVALS_H

#include "plugin/analysis/weights/Choice.h"
#include "llvm/IR/ValueHandle.h"

namespace linktune {

class Arrivals {
public:
  /// Null, unless the outcome of \p Choice is constant for some predecessors,
  /// and the weights of the branches above show how often those ran.
  static std::unique_ptr<Arrivals> of(llvm::Instruction &Choice);

  /// Whether all those predecessors now bypass \p Choice.
  bool haveLeft(llvm::Instruction &Choice) const;

  /// The odds for the other predecessors.
  Chances OddsOfRest;

private:
  llvm::SmallVector<llvm::WeakTrackingVH, 2> Deciding;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ARRIVALS_H
