//===- BlockCounts.cpp - The final count of each block --------------------===//

#include "plugin/analysis/BlockCounts.h"
#include "plugin/analysis/BranchOdds.h"
#include "plugin/analysis/Counts.h"

using namespace llvm;
using namespace linktune;

BlockCounts::BlockCounts(Function &F)
    : CFG(F), PerCall(flowOfWeights(CFG)), Entry(exactEntryCount(F)) {}

PlaceCount BlockCounts::of(const BasicBlock &BB) const {
  return {Entry * PerCall.Node[CFG.node(&BB)],
          isEstimated(*BB.getTerminator())};
}

double BlockCounts::between(const BasicBlock &From,
                            const BasicBlock &To) const {
  double Sum = 0;
  for (unsigned Edge : CFG.graph().edges(CFG.node(&From)))
    if (&CFG.block(CFG.graph().target(Edge)) == &To)
      Sum += PerCall.Edge[Edge];
  return Entry * Sum;
}
