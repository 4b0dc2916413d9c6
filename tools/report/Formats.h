//===- Formats.h - A report as text, JSON or a page -------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_FORMATS_H
#define LINKTUNE_TOOLS_REPORT_FORMATS_H

#include "tools/report/Report.h"

namespace linktune::report {

/// How many functions each format shows the source of.
constexpr size_t FunctionsInText = 5, FunctionsInPage = 500;

void writeText(const Report &R, llvm::raw_ostream &OS);
void writeHTML(const Report &R, llvm::raw_ostream &OS);
/// Each list of calls and of functions holds at most so many.
void writeJSON(const Report &R, llvm::raw_ostream &OS,
               size_t MaxCalls = SIZE_MAX, size_t MaxFunctions = SIZE_MAX);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_FORMATS_H
