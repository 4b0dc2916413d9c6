//===- TimeModel.h - Where a timer's samples should fall --------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_TIMEMODEL_H
#define LINKTUNE_TOOLS_IMPORT_TIMEMODEL_H

#include "plugin/flow/SampleFit.h"
#include "tools/import/CallChains.h"

namespace linktune {

/// Describes \p F as input for fitSamples(). An average instruction costs 1.
SampledFunction modelTime(const HitFunction &F, const HitFunctions &Functions,
                          const Samples &Seen, const CallChains &Chains);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_TIMEMODEL_H
