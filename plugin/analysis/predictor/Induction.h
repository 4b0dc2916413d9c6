//===- Induction.h - Counters, and the loops that they end ------*- C++ -*-===//
//
// The few patterns that branch prediction needs, at a constant cost each.
// ScalarEvolution knows more, but recurses on the depth of a nest.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_INDUCTION_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_INDUCTION_H

#include "plugin/analysis/ControlFlow.h"
#include "llvm/IR/Instructions.h"

namespace linktune {

/// A phi in a loop's header to which each iteration adds a constant.
struct Counter {
  const llvm::PHINode *Phi;
  const llvm::Value *Start;
  /// The sum that the phi takes next: an add, or a step of a pointer.
  const llvm::Instruction *Next;
};

/// The counter whose Phi or Next is \p V.
std::optional<Counter> findCounter(const llvm::Value *V,
                                   const ControlFlow &CFG);

/// How many times the conditional branch that ends \p Node runs before it
/// leaves its loop, if a counter with a constant start and bound decides that.
std::optional<double> countTrips(unsigned Node, const ControlFlow &CFG);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_INDUCTION_H
