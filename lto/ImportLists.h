//===- ImportLists.h - What each ThinLTO module should import ---*- C++ -*-===//
//
// ThinLTO picks imports before any back end runs, by hotness from the compile.
// Objects compiled with no profile have none, so only small callees would be
// imported, and never the target of an indirect call. LLVM can instead be given
// a list for a module. That replaces its own choice, so a list has the small
// callees that LLVM would have chosen as well as the hot ones.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_IMPORTLISTS_H
#define LINKTUNE_LTO_IMPORTLISTS_H

#include "llvm/Support/JSON.h"

namespace linktune {

class HotCallees;
struct LinkInputs;

/// Lists in the format of -thinlto-workload-def, for just those modules that
/// need more than LLVM would give them.
llvm::json::Object makeImportLists(const LinkInputs &Inputs,
                                   const HotCallees &Plan);

} // namespace linktune

#endif // LINKTUNE_LTO_IMPORTLISTS_H
