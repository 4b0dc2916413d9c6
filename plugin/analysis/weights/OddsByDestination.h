//===- OddsByDestination.h - Odds from where a choice leads -----*- C++ -*-===//
//
// Finds the odds of a choice whose condition was rewritten beyond recognition.
// Whatever it now tests, it must yield each value, or reach each block, as
// often as the choices that it replaced:
//
//   if (a) goto L;    // 20%
//   if (b) goto L;    // 50%        if (c) goto L;    // 20% + 40% = 60%
//
// One unit of flow is sent through the replaced choice, and through a bounded
// number of others that the new one has absorbed. The flow is summed at each of
// the new choice's two destinations.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYDESTINATION_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYDESTINATION_H

#include "plugin/analysis/weights/Rewrite.h"

namespace linktune {

struct TracedOdds : FoundOdds {
  /// Whether every old destination was recognised. If not, the unrecognised
  /// ones were assumed to have become the one new destination that had no flow.
  bool IsCertain = false;
  /// Whether the site has absorbed a choice without weights. Odds is then
  /// empty, and no weights can be right.
  bool IsUnknowable = false;
};

std::optional<TracedOdds> oddsByDestination(Rewrite &Pass, const Site &Now);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYDESTINATION_H
