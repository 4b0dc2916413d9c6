//===- TimerCounts.h - Execution counts from a timer's samples --*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_TIMERCOUNTS_H
#define LINKTUNE_TOOLS_IMPORT_TIMERCOUNTS_H

#include "tools/import/Samples.h"

namespace linktune {

/// The counts, sorted, on the functions that \p Seen hit.
llvm::Expected<std::vector<Edge>> countFromTimer(Samples &Seen);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_TIMERCOUNTS_H
