//===- OddsByPlace.h - Odds of selects that became one ----------*- C++ -*-===//
//
// SimplifyCFG hoists or sinks like selects from the arms of a branch, even ones
// on different conditions, and the survivor keeps its own weights:
//
//   if (a) r = c ? x : y;
//   else   r = d ? x : y;        r = phi(c, d) ? x : y;
//
// Its true odds are those of each, in proportion to how often each ran.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYPLACE_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYPLACE_H

#include "plugin/analysis/weights/Rewrite.h"

namespace linktune {

/// The odds are empty if too much of the flow came from a select with none.
std::optional<FoundOdds> oddsByPlace(Rewrite &Pass, const Site &Now);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYPLACE_H
