//===- CopiesPass.h - Says which code is a copy of which --------*- C++ -*-===//
//
// When LLVM unrolls a loop eight times, it gives all its code a duplication
// factor of eight: any one copy is to stand for all. That is wrong as soon as
// the copies differ. Here each branch is folded, and one block is left, with
// one copy of A and seven of B:
//
//   for (I = 0; I < N; ++I)
//     if (I % 8 == 3) A; else B;
//
// So MarkPlacesPass marks each place before LLVM optimises, and at the end
// NumberCopiesPass sees where the marks have gone. Blocks that always run
// together make a group. Each group that has marks of a place is one numbered
// copy of it, and the number of marks is the duplication factor. The place's
// count is then the sum, over its copies, of count times factor.
//
// A copy that has no code left, like the test of I above, gets a note in its
// place. Code outside any copy is tagged as stray. So is all the code of a
// place that cannot be counted, and the profile then says nothing of that
// place.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_COPIESPASS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_COPIESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

struct MarkPlacesPass : llvm::PassInfoMixin<MarkPlacesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Also removes the marks.
struct NumberCopiesPass : llvm::PassInfoMixin<NumberCopiesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_COPIESPASS_H
