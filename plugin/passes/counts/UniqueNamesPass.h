//===- UniqueNamesPass.h - Tells the last static functions apart *- C++ -*-===//
//
// -funique-internal-linkage-names passes over a C function that has no
// prototype, such as `static int next()`. Two of those with one name would
// share a record in the profile. This gives them the suffix that Clang gives
// the others.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_UNIQUENAMESPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_UNIQUENAMESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct UniqueNamesPass : llvm::PassInfoMixin<UniqueNamesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_UNIQUENAMESPASS_H
