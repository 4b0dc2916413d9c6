//===- Verdict.h - How well a profile fits ----------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CHECK_VERDICT_H
#define LINKTUNE_TOOLS_CHECK_VERDICT_H

#include "plugin/profile/Match.h"
#include "tools/report/Wording.h"

namespace linktune::report {

/// How well a profile fits, with one word for a title. A good one has no
/// remedy.
Advice verdictOn(const Match &Matched);

/// The verdict on a profile, and the functions that lose the most samples.
void printMatch(const Match &Matched, llvm::raw_ostream &OS);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_CHECK_VERDICT_H
