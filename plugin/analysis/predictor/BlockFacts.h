//===- BlockFacts.h - What each block does and leads to ---------*- C++ -*-===//
//
// All of it comes from a few sweeps over the graph without its back edges, so
// the cost is linear. Dominators are approximate: where a search would be long
// it stops, and answers with the root.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BLOCKFACTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BLOCKFACTS_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/predictor/ProgramFacts.h"

namespace linktune {

/// What some blocks hold.
struct Contents {
  Contents &operator+=(const Contents &Other);

  unsigned Size = 0, Stores = 0, Calls = 0, Loops = 0, Returns = 0;
  /// Edges into doomed blocks.
  unsigned Errors = 0;
  unsigned LargestCallee = 0;
  CallRole Call = CallRole::NoCall;
};

struct BlockFacts {
  Contents Own;
  /// With all that the block dominates, except for doomed blocks.
  Contents Region;
  /// Back edges are not counted.
  unsigned Predecessors = 0;
  /// For a header, the edges that leave from the loop's own blocks.
  unsigned LoopExits = 0;
  unsigned Dominator = None, DominatorDepth = 0;
  /// Where the paths from here that are not doomed meet again, or None.
  unsigned Join = None;
  /// The instructions from here to a return or a back edge.
  unsigned Shortest = 0, Longest = 0;
  /// The calls on the way there, at the least.
  unsigned FewestCalls = 0;
  /// Whether every path from here meets a rare call, an exception handler or
  /// `unreachable` before any loop.
  bool Doomed = false;
};

/// The facts of each node of \p CFG.
std::vector<BlockFacts> studyBlocks(const ControlFlow &CFG,
                                    const ProgramFacts &Program);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BLOCKFACTS_H
