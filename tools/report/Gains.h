//===- Gains.h - What could be won at each call -----------------*- C++ -*-===//
//
// A count alone is a poor guide: nothing removes the work that strlen does,
// while another allocator removes much of what malloc does. So each call is
// priced by the cycles that its remedy would save, as a share of the cycles
// that the profile stands for. docs/internals/report-figures.md gives the figures.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_GAINS_H
#define LINKTUNE_TOOLS_REPORT_GAINS_H

#include "tools/report/Report.h"

namespace linktune::report {

/// Gives each remaining call its Gain.
void estimateGains(Report &R);

/// The part of the recorded time that was spent under all calls of \p Callee in
/// a shared library, or zero if that is not known.
double timeUnder(const Report &R, llvm::StringRef Callee);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_GAINS_H
