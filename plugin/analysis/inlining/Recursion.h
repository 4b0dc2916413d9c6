//===- Recursion.h - Which functions may call themselves --------*- C++ -*-===//
//
// A function recurses if it is on a cycle of the call graph. A module shows
// only a part of that graph, so further nodes stand for the rest:
//
//  - An indirect call leads to a node for its type, and that to each function
//    of the type whose address is taken.
//  - Where the profile has seen a recursion leave the module, a node leads back
//    to where that recursion enters it.
//  - Any indirect call, and any call of a declaration that may call back, leads
//    to a node for all unseen code. That leads to each function that is visible
//    outside or has its address taken.
//
// Cycles that need the last node are possible, and the others are evident. In
// ThinLTO, most functions that call anything are on a possible cycle.
//
// The cost is linear in the number of calls.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_RECURSION_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_RECURSION_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class ProfileCycles;

/// The ways in which a function may come to call itself.
struct Recursion {
  /// The evident cycle that it is on, or 0. The numbers are the module's own.
  unsigned Cycle = 0;
  /// That cycle has more than direct calls within the module.
  bool IsOpen = false;
  /// It is on a cycle through unseen code.
  bool IsPossible = false;

  explicit operator bool() const { return Cycle || IsPossible; }
};

/// For each function that \p M defines. \p Seen may be null.
llvm::DenseMap<llvm::Function *, Recursion>
findRecursion(llvm::Module &M, const ProfileCycles *Seen,
              llvm::FunctionAnalysisManager &FAM);

/// What was found for \p F, as the marks of InlineMarks.h keep it.
Recursion recursionOf(const llvm::Function &F);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_RECURSION_H
