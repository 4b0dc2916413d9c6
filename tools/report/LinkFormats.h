//===- LinkFormats.h - A report's account of the profile --------*- C++ -*-===//
//
// Writes a Link as text and as JSON.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LINKFORMATS_H
#define LINKTUNE_TOOLS_REPORT_LINKFORMATS_H

#include "tools/report/JSONWriter.h"
#include "tools/report/Link.h"

namespace linktune::report {

void printProfile(const Link &Whole, llvm::raw_ostream &OS);
void printHistogram(const Link &Whole, llvm::raw_ostream &OS);
/// Writes the keys of "profile", listing at most \p MaxFunctions functions that
/// do not match.
void writeProfile(JSONWriter &W, const Link &Whole, size_t MaxFunctions);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINKFORMATS_H
