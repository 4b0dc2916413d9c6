//===- PerfData.h - An input of either kind ---------------------*- C++ -*-===//
//
// Reads one input of `linktune import`. A perf.data file is checked, and turned
// into text by running `perf script`, so that one parser serves both kinds.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_PERFDATA_H
#define LINKTUNE_TOOLS_IMPORT_PERFDATA_H

#include "tools/import/PerfScript.h"

namespace linktune {

/// Reads perf.data, through the perf on PATH, or the text of `perf script`.
/// The path "-" is standard input.
llvm::Expected<PerfScript> readPerfInput(llvm::StringRef Path);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_PERFDATA_H
