//===- Arrivals.h - Branches that some predecessors decide ------*- C++ -*-===//
//
// SimplifyCFG sends a predecessor straight past a branch whose outcome it
// knows, and leaves the branch its old weights:
//
//   join: p = phi [true, sure], [d, unsure]
//         br p
//
// What still reaches the branch is the old flow, less that predecessor's.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ARRIVALS_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ARRIVALS_H

#include "plugin/analysis/weights/Choice.h"
#include "llvm/IR/ValueHandle.h"

namespace linktune {

class Arrivals {
public:
  /// Nothing, unless some predecessors decide \p Choice and the branches above
  /// tell how often they ran.
  static std::unique_ptr<Arrivals> of(llvm::Instruction &Choice);

  /// Whether all those predecessors now go round \p Choice.
  bool haveLeft(llvm::Instruction &Choice) const;

  /// The odds for the other predecessors.
  Chances OddsOfRest;

private:
  llvm::SmallVector<llvm::WeakTrackingVH, 2> Deciding;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ARRIVALS_H
