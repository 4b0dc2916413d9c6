//===- BlockFacts.h - What each block does and leads to ---------*- C++ -*-===//
//
// Summarises, for the branch predictor, the code in each block and the code
// that follows it. For example, in
//
//   if (!p) { log("no memory"); abort(); }
//
// the inner block is *doomed*, because every path from it ends in a rare call.
//
// All the facts come from a forward and a backward sweep over the graph without
// its back edges, so the cost is linear. To keep it so, dominators are
// approximate: a search that would be long stops, and returns the entry.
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
  /// The contents of the block and all that it dominates, except doomed blocks.
  Contents Region;
  /// Back edges are not counted.
  unsigned Predecessors = 0;
  /// For a header, the edges that leave from the loop's own blocks.
  unsigned LoopExits = 0;
  unsigned Dominator = None, DominatorDepth = 0;
  /// Where the paths from here that are not doomed meet again, or None.
  unsigned Join = None;
  /// The fewest and the most instructions from here to a return or a back edge.
  unsigned Shortest = 0, Longest = 0;
  /// The fewest calls on any such path.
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
