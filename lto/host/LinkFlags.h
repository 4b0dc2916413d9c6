//===- LinkFlags.h - Starts a link from its flags ---------------*- C++ -*-===//
//
// LLD first calls a pass plugin when it builds a pipeline. That is too late:
// imports have already been chosen, and if every module is in the ThinLTO cache
// it builds no pipeline at all. So the flags of `linktune config --ldflags`
// load the plugin early, and pass it -linktune-build-id. Linktune starts its
// work when LLD parses that option, and reads the rest of the link's arguments
// from the process's argv.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_HOST_LINKFLAGS_H
#define LINKTUNE_LTO_HOST_LINKFLAGS_H

#include "lto/plan/LinkerCommand.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// The option that starts a link. Its value is the plugin's build ID: see
/// CacheKey.h.
inline constexpr char BuildIDOption[] = "linktune-build-id";

LinkerCommand commandOfThisProcess();

/// Prints \p E and ends the process, or does nothing on success. A plugin has
/// no other way to fail outside a pass. No output file may be open, as it would
/// not be removed.
void stopOnError(llvm::Error E);

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_LINKFLAGS_H
