//===- Excerpts.h - The source around the other listed places ---*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_PAGE_EXCERPTS_H
#define LINKTUNE_TOOLS_REPORT_PAGE_EXCERPTS_H

#include "tools/report/Report.h"

namespace linktune::report {

/// Writes a JSON list of {file, path, line, source}: a few lines around each
/// place of the weights, and of the first \p MaxCalls of each list of calls,
/// that lies in no function whose source is loaded.
void writeExcerpts(const Report &R, size_t MaxCalls, llvm::raw_ostream &OS);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_PAGE_EXCERPTS_H
