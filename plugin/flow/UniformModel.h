//===- UniformModel.h - The classic estimate --------------------*- C++ -*-===//
//
// A reference model, which estimates counts from the shape of the graph alone.
//
// A loop's header weighs (w + 1) times what enters the loop. What enters is
// divided among the loop's exits, outer loops first, and each exit's part is
// reserved along a shortest path from the header to it. A branch gives each
// successor its reserved part and an even share of the rest. With w = 10:
//
//   entry 1 -> header 11 -> left  6 (on the path to the exit) -> latch 11 -> 1
//                        -> right 5                           ->
//
// The cost is the size of the graph times the depth of its loops. See
// docs/internals/estimate.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_UNIFORMMODEL_H
#define LINKTUNE_PLUGIN_FLOW_UNIFORMMODEL_H

#include "plugin/flow/LoopForest.h"

namespace linktune {

/// \p LoopWeight is w. It is lowered if the deepest loop would weigh more than
/// MaxFrequency. Where the rules above give no answer, which is on an
/// irreducible graph or if w is below 1, branches are even except that a loop
/// is w times as likely to go on as to be left.
Flow estimateUniformly(const Graph &G, const LoopForest &Loops,
                       double LoopWeight);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_UNIFORMMODEL_H
