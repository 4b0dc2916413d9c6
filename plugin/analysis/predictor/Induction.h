//===- Induction.h - Counters, and the loops that they end ------*- C++ -*-===//
//
// Recognises loop counters, and computes the trip counts of loops such as `for
// (i = 0; i < 100; i += 4)`. It matches only the few patterns that branch
// prediction needs, each in constant time. ScalarEvolution knows more, but its
// recursion grows with the depth of a loop nest.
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
  /// The phi's next value: an add, or a getelementptr.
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
