//===- MallocCalls.h - Sends calls of malloc to the lists -------*- C++ -*-===//
//
// Redirects a module's calls of malloc, calloc, realloc and free to the free
// lists. Programs compare the addresses of these functions, so the symbols must
// stay the library's, and only calls change: malloc(N) becomes
// malloc.part.lists(N). Many libraries call their allocator through a pointer,
// so such a call is promoted first.
//
// Each module also gets a weak malloc.part.lists that only jumps to malloc. So
// the program links and works whether or not the module with main adds the
// lists.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_MALLOCCALLS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_MALLOCCALLS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

bool mayCallLists(const llvm::Function &F);

/// Promotes the indirect calls that mostly reach malloc, calloc, realloc or
/// free. Returns all the direct calls of those functions, if they are the
/// system's.
llvm::SmallVector<llvm::CallBase *>
exposeMallocCalls(llvm::Module &M, const Linkage &Link,
                  llvm::ModuleAnalysisManager &AM);

void sendToLists(llvm::CallBase &Call);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_MALLOCCALLS_H
