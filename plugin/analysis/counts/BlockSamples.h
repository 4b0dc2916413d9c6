//===- BlockSamples.h - The counts of a function's blocks -------*- C++ -*-===//
//
// Collects the count of each source line in a function, and the blocks that
// have code for it, and passes them to the solver in flow/Inference.h. Lines
// that would mislead it are left out.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_BLOCKSAMPLES_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_BLOCKSAMPLES_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/counts/LineSamples.h"

namespace linktune {

/// The counts of a function's blocks and edges, from the samples on its lines.
Flow inferCounts(const ControlFlow &CFG, LineSamples &Samples);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_BLOCKSAMPLES_H
