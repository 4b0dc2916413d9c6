//===- Budget.h - Simulates inlining within a budget ------------*- C++ -*-===//
//
// ThinLTO back ends inline separately, so the size budget must be divided among
// them in advance. This simulates the inliner on a call graph that has only
// counts and estimated sizes, to find which functions the budget would be spent
// in.
//
// Calls wait in a priority queue, ordered by cycles saved per byte added. The
// best is taken, and its size is charged to its caller. The callee's own calls
// then join the queue on behalf of that caller. For example, if f makes 100 of
// g's 400 calls, inlining g adds g's calls to f at a quarter of their counts.
// The simulation stops at the first call that does not fit.
//
// Each call that enters the queue costs logarithmic time. See "ThinLTO" in
// docs/internals/inlining.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_BUDGET_H
#define LINKTUNE_PLUGIN_FLOW_BUDGET_H

#include "plugin/flow/CallCost.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace linktune {

/// A smaller program gets the budget of one of this many bytes.
inline constexpr double SmallestProgram = 384 << 10;

struct SimulatedFunction {
  struct Call {
    unsigned Callee;
    double Count;
  };
  /// A size of zero means that the function cannot be inlined.
  CallCost Cost = {0, 0, 0};
  double Entries = 0;
  std::vector<Call> Calls = {};
};

struct Spending {
  /// The bytes of the budget that were spent in each function.
  std::vector<double> Bytes;
  /// The gain per byte of the first call that did not fit, or else zero.
  double Threshold = 0;
  double Left = 0;
};

/// Runs the simulation, on the calls whose count is at least \p HotCount.
Spending simulateInlining(llvm::ArrayRef<SimulatedFunction> Functions,
                          double Budget, double HotCount);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_BUDGET_H
