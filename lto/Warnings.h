//===- Warnings.h - What a link says about its profile ----------*- C++ -*-===//

#ifndef LINKTUNE_LTO_WARNINGS_H
#define LINKTUNE_LTO_WARNINGS_H

#include "lto/plan/LinkerCommand.h"
#include "lto/plan/Plan.h"
#include "plugin/passes/Findings.h"

namespace linktune {

class SampleProfile;

/// Says, once for the whole link, why \p Profile did less than the user hoped.
/// Either pointer may be null.
void printWarnings(const Plan &Planned, Findings Found,
                   const SampleProfile *Profile, const LinkerCommand *Command);

} // namespace linktune

#endif // LINKTUNE_LTO_WARNINGS_H
