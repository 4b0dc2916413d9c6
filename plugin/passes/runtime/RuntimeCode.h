//===- RuntimeCode.h - Brings runtime/ into a module ------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_RUNTIMECODE_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_RUNTIMECODE_H

#include "llvm/IR/Module.h"

namespace linktune {

/// Reads one of the modules of runtime/Bitcode.h, ready to be linked into \p M.
/// Returns null if \p M is for another kind of machine.
std::unique_ptr<llvm::Module> readRuntime(llvm::StringRef Bitcode,
                                          llvm::Module &M);

/// Gives \p F the processor, hardening and frame pointers of \p Model.
void generateLike(llvm::Function &F, const llvm::Function &Model);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_RUNTIMECODE_H
