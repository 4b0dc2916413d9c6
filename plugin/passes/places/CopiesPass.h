//===- CopiesPass.h - Says which code is a copy of which --------*- C++ -*-===//
//
// A recording must work out how often each place (see CodePlaces.h) ran in the
// source, from the counts of optimised code. When LLVM unrolls a loop eight
// times, it gives all its code a duplication factor of eight, meaning that the
// count of any one copy is to be multiplied by eight. That is wrong as soon as
// the copies differ. Here each branch is folded, and one block is left, with
// one copy of A and seven of B:
//
//   for (I = 0; I < N; ++I)
//     if (I % 8 == 3) A; else B;
//
// So MarkPlacesPass puts a mark (see Places.h) on each place before LLVM
// optimises, and at the end NumberCopiesPass sees where the marks have gone. It
// sorts the blocks into groups that always run equally often. Each group that
// has marks of a place is one numbered copy of that place, and the number of
// marks is its duplication factor. Both go into the discriminator. The place's
// count is then the sum, over its copies, of count times factor.
//
// A copy that has no code left, like the test of I above, is represented by a
// note (a debug label). Code outside any copy is tagged as stray, and is not
// counted. So is all the code of a place that cannot be counted, and the
// profile then has no count for that place.
//
// The cost is a dominator and a post-dominator tree for each function, and
// short searches of the CFG between related blocks. See
// docs/internals/conversion.md.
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
