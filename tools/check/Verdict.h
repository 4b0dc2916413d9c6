//===- Verdict.h - How well a profile fits ----------------------*- C++ -*-===//
//
// Puts the verdict of plugin/profile/Match.h into words, for both `linktune
// check` and `linktune report`.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CHECK_VERDICT_H
#define LINKTUNE_TOOLS_CHECK_VERDICT_H

#include "plugin/profile/Match.h"
#include "tools/report/Wording.h"

namespace linktune::report {

/// Returns the verdict as a one-word title and a remedy. The remedy of a good
/// profile is empty.
Advice verdictOn(const Match &Matched);

/// Prints the verdict, and the functions that lose the most samples.
void printMatch(const Match &Matched, llvm::raw_ostream &OS);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_CHECK_VERDICT_H
