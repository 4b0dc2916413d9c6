//===- MallocCalls.h - Sends calls of malloc to the lists -------*- C++ -*-===//
//
// The address of malloc stays the library's, because programs compare it. So
// only calls change: malloc(N) becomes malloc.part.lists(N). Many libraries
// call their allocator through a pointer, and such a call is promoted first.
//
// Each module also gets a weak malloc.part.lists that only jumps to malloc. So
// the program links and is right whatever the module with main decides.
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
/// free, and returns all calls of those that do what the standard says.
llvm::SmallVector<llvm::CallBase *>
exposeMallocCalls(llvm::Module &M, const Linkage &Link,
                  llvm::ModuleAnalysisManager &AM);

void sendToLists(llvm::CallBase &Call);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_MALLOCCALLS_H
