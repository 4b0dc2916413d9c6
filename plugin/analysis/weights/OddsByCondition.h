//===- OddsByCondition.h - Odds from what a choice tests --------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYCONDITION_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYCONDITION_H

#include "plugin/analysis/weights/Rewrite.h"

namespace linktune {

/// The odds of \p Now, from the nearest facts that settle its condition.
std::optional<FoundOdds> oddsByCondition(Rewrite &Pass, const Site &Now);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_ODDSBYCONDITION_H
