//===- Warnings.h - What a link says about its profile ----------*- C++ -*-===//
//
// At the end of a link, warns if the profile was not applied or fits poorly,
// and saves the remarks about the link as a whole.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_WARNINGS_H
#define LINKTUNE_LTO_WARNINGS_H

#include "lto/plan/LinkerCommand.h"
#include "lto/plan/Plan.h"
#include "plugin/passes/Findings.h"

namespace linktune {

class SampleProfile;

/// Prints the warnings, once for the whole link. Either pointer may be null.
void printWarnings(const Plan &Planned, Findings Found,
                   const SampleProfile *Profile, const LinkerCommand *Command);

} // namespace linktune

#endif // LINKTUNE_LTO_WARNINGS_H
