//===- Formats.h - A report as text, JSON or a page -------------*- C++ -*-===//
//
// Declares the three writers of a report, which are in Text.cpp, HTML.cpp and
// JSON.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_FORMATS_H
#define LINKTUNE_TOOLS_REPORT_FORMATS_H

#include "tools/report/Report.h"

namespace linktune::report {

/// How many functions each format shows the source of.
constexpr size_t FunctionsInText = 5, FunctionsInPage = 500;

void writeText(const Report &R, llvm::raw_ostream &OS);
void writeHTML(const Report &R, llvm::raw_ostream &OS);
/// \p MaxCalls and \p MaxFunctions limit the length of each list.
void writeJSON(const Report &R, llvm::raw_ostream &OS,
               size_t MaxCalls = SIZE_MAX, size_t MaxFunctions = SIZE_MAX);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_FORMATS_H
