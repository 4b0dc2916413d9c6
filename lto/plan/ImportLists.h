//===- ImportLists.h - What each ThinLTO module should import ---*- C++ -*-===//
//
// ThinLTO picks imports before any back end runs, by hotness from the compile.
// Objects compiled with no profile have none, so only small callees would be
// imported, and never the target of an indirect call. LLVM can instead be given
// a list for a module. That replaces its own choice, so a list has the small
// callees that LLVM would have chosen as well as the hot ones.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_IMPORTLISTS_H
#define LINKTUNE_LTO_PLAN_IMPORTLISTS_H

#include "plugin/flow/PlainImports.h"
#include <string>
#include <vector>

namespace linktune {

class HotCallees;
struct LinkInputs;

struct ImportList {
  std::string Module;
  /// A symbol by which LLVM can tell the module.
  std::string Landmark;
  std::vector<std::string> Symbols;
};

/// Lists for just those modules that need more than LLVM would give them.
std::vector<ImportList> makeImportLists(const LinkInputs &Inputs,
                                        const HotCallees &Plan,
                                        PlainImportRule Rule);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_IMPORTLISTS_H
