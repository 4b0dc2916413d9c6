//===- LinkFlags.h - Starts a link from its flags ---------------*- C++ -*-===//
//
// LLD first calls a pass plugin when it builds a pipeline. By then imports have
// been chosen, and with a warm ThinLTO cache it builds none at all. So the
// flags of `linktune config --ldflags` load the plugin early, and give it an
// option. The link starts as LLD parses that option, and learns what it needs
// from the arguments of the process.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_HOST_LINKFLAGS_H
#define LINKTUNE_LTO_HOST_LINKFLAGS_H

#include "lto/plan/LinkerCommand.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// That option. Its value is the build ID of the plugin: see CacheKey.h.
inline constexpr char BuildIDOption[] = "linktune-build-id";

LinkerCommand commandOfThisProcess();

/// Prints \p E and ends the process, for a host gives a plugin no way to fail
/// outside a pass. No output may be open. Does nothing on success.
void stopOnError(llvm::Error E);

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_LINKFLAGS_H
