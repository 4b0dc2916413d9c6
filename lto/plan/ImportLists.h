//===- ImportLists.h - What each ThinLTO module should import ---*- C++ -*-===//
//
// ThinLTO chooses imports before any back end runs, using the hotness that each
// compile recorded. Objects that were compiled with no profile have none. So by
// default LLVM imports only callees of up to 100 instructions, and never the
// target of an indirect call. A hot callee of 300 instructions in another
// module could then not be inlined.
//
// LLVM can instead be given a list of imports for a module. The list replaces
// its own choice, so for each module this does two walks of the call graph:
//
//  1. It repeats LLVM's choice of small callees, with a size limit that shrinks
//     at each level of calls.
//  2. It adds the hot callees that the inlining plan needs, their own hot
//     callees, and the very small functions that those call.
//
// A module gets a list only if the second walk adds something. Each walk visits
// only the functions that the module defines or imports, and visits one again
// only with a larger limit or a larger share of its calls.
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
  /// A symbol that the module defines. LLVM finds a list's module by this.
  std::string Landmark;
  std::vector<std::string> Symbols;
};

/// Makes lists for only those modules that need more imports than LLVM would
/// choose.
std::vector<ImportList> makeImportLists(const LinkInputs &Inputs,
                                        const HotCallees &Plan,
                                        PlainImportRule Rule);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_IMPORTLISTS_H
