//===- SharedLinesPass.h - Keeps a line's blocks apart ----------*- C++ -*-===//
//
// Blocks that share a line, as all those of a macro do, differ only in their
// discriminators, and the first block's is zero. LLVM leaves two other kinds of
// code at zero too, so a recording would give their counts to the first block:
//
//   case 0: A += X; Log(A); break;  case 1: B ^= rotl(X); Log(B); break;
//
// One is a call of an intrinsic, such as the rotation. This pass gives it the
// discriminator of its block.
//
// The other is code that LLVM later merges from several blocks, such as the two
// calls of Log. Merged code gets the innermost scope that its sources have in
// common. So this pass puts all the line's blocks inside one scope whose
// discriminator is MergedBase, and merged code gets that in place of zero.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_SHAREDLINESPASS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_SHAREDLINESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct SharedLinesPass : llvm::PassInfoMixin<SharedLinesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_SHAREDLINESPASS_H
