//===- OddsByDestination.h - Odds from where a choice leads -----*- C++ -*-===//
//
// However a pass restates a condition, a choice that stands in the place of
// others must yield each value, or reach each block, as often as they did.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYDESTINATION_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYDESTINATION_H

#include "plugin/analysis/weights/Rewrite.h"

namespace linktune {

struct TracedOdds : FoundOdds {
  /// Whether every destination was recognised. Otherwise one was taken to be
  /// what the rest has become.
  bool IsCertain = false;
  /// Whether the site has absorbed a choice without weights. Odds is then
  /// empty, and no weights can be right.
  bool IsUnknowable = false;
};

std::optional<TracedOdds> oddsByDestination(Rewrite &Pass, const Site &Now);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYDESTINATION_H
