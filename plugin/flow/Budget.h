//===- Budget.h - What a size budget can buy --------------------*- C++ -*-===//
//
// Inlines a call graph on paper, the best gain per byte first, to find which
// functions a budget would be spent in. Say that f makes 100 of g's 400 calls.
// When that call is bought, g's own calls are offered to f, at a quarter of
// their counts. Each purchase costs a logarithm, and an offer for each of those
// calls.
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

struct PaperFunction {
  struct Call {
    unsigned Callee;
    double Count;
  };
  /// No bytes means that it cannot be inlined.
  CallCost Cost = {0, 0, 0};
  double Entries = 0;
  std::vector<Call> Calls = {};
};

struct Spending {
  /// The bytes that each function has spent.
  std::vector<double> Bytes;
  /// The gain per byte of the first call that did not fit, or else zero.
  double Threshold = 0;
  double Left = 0;
};

/// Only calls of \p HotCount or more are bought.
Spending spendOnPaper(llvm::ArrayRef<PaperFunction> Functions, double Budget,
                      double HotCount);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_BUDGET_H
