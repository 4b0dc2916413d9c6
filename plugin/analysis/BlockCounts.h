//===- BlockCounts.h - The final count of each block ------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_BLOCKCOUNTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_BLOCKCOUNTS_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/Remarks.h"

namespace linktune {

/// Reads back the counts that Linktune wrote to a function. They are all zero
/// if it has no entry count.
class BlockCounts {
public:
  explicit BlockCounts(llvm::Function &F);

  PlaceCount of(const llvm::BasicBlock &BB) const;
  /// How often \p From goes to \p To, by however many edges.
  double between(const llvm::BasicBlock &From,
                 const llvm::BasicBlock &To) const;

  const ControlFlow &controlFlow() const { return CFG; }
  double ofEdge(unsigned Edge) const { return Entry * PerCall.Edge[Edge]; }

private:
  ControlFlow CFG;
  Flow PerCall;
  double Entry;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_BLOCKCOUNTS_H
