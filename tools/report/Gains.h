//===- Gains.h - What could be won at each call -----------------*- C++ -*-===//
//
// Estimates the share of the run time that each remaining call's remedy could
// save. A count alone ranks calls poorly: nothing removes the work that strlen
// does, while another allocator removes much of what malloc does. So
//
//   gain = count * cycles per call * part won / cycles of the whole run
//
// For example, a million calls of 11 cycles each, in a run of 136 million
// cycles, could win 8.1% if they were inlined. For the allocator and for
// formatted output, the recorded time under the callee is used if it is known.
//
// The cost is linear in the number of calls. The constants are explained in
// docs/internals/report-figures.md.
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
