//===- OddsByPlace.h - Odds of selects that became one ----------*- C++ -*-===//
//
// SimplifyCFG merges similar selects from the arms of a branch, even if their
// conditions differ. The select that survives keeps its own weights:
//
//   if (a) r = c ? x : y;
//   else   r = d ? x : y;        r = phi(c, d) ? x : y;
//
// Its true odds are the average of both, weighted by how often each ran. If `a`
// holds 25% of the time, `c` 80% and `d` 40%, they are 50%. The frequencies
// come from the weights of a bounded number of branches above each select.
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
