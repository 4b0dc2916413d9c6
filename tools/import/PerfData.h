//===- PerfData.h - An input of either kind ---------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_PERFDATA_H
#define LINKTUNE_TOOLS_IMPORT_PERFDATA_H

#include "tools/import/PerfScript.h"

namespace linktune {

/// Reads perf.data, through the perf on PATH, or the text of `perf script`.
/// The path "-" is standard input.
llvm::Expected<PerfScript> readPerfInput(llvm::StringRef Path);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_PERFDATA_H
