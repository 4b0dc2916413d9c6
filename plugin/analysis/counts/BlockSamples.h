//===- BlockSamples.h - The counts of a function's blocks -------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_BLOCKSAMPLES_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_BLOCKSAMPLES_H

#include "plugin/analysis/ControlFlow.h"
#include "plugin/analysis/counts/LineSamples.h"

namespace linktune {

/// What inferFlow() makes of the samples on the lines of a function.
Flow inferCounts(const ControlFlow &CFG, LineSamples &Samples);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_BLOCKSAMPLES_H
