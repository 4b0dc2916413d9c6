//===- UniqueNamesPass.h - Tells static functions apart ---------*- C++ -*-===//
//
// A profile knows a function by its name, so two files that each have a
// `static int next()` would share one record. Clang can tag such names with a
// hash of the file's path, but it does so before it has resolved the names in
// the source, and this no longer compiles:
//
//   static int next(void) { ... }
//   int step(void) __attribute__((alias("next")));
//
// This pass adds the same tag at the start of the pipeline. By then aliases,
// ifuncs and weak references point at functions, and only assembly and the code
// generator still go by name. A function that either of them may name keeps its
// symbol. It is tagged in its debug information alone, which is what a
// recording reads.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_UNIQUENAMESPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_UNIQUENAMESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct UniqueNamesPass : llvm::PassInfoMixin<UniqueNamesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_UNIQUENAMESPASS_H
