//===- UniqueNamesPass.h - Tells static functions apart ---------*- C++ -*-===//
//
// A profile identifies a function by its name, so two files that each have a
// `static int next()` would share one record. Clang can tag such names with a
// hash of the file's path. But it does that before it resolves the names in the
// source, so this fails to compile:
//
//   static int next(void) { ... }
//   int step(void) __attribute__((alias("next")));
//
// This pass adds the same tag at the start of the pipeline instead. By then
// aliases, ifuncs and weak references point directly at functions. Only
// assembly and the calls that the code generator adds still use names. A
// function that either of those may refer to keeps its symbol, and is tagged
// only in its debug information, which is what a recording reads.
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
