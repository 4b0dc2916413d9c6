//===- Recursion.h - Which functions may call themselves --------*- C++ -*-===//
//
// Inlining must not grow the frame of a recursive function much, so it needs to
// know which functions are on a cycle of the call graph. A module shows only
// part of that graph, so extra nodes stand for the rest:
//
//  - An indirect call leads to a node for its type, which leads to each
//    function of that type whose address is taken.
//  - If the profile shows a recursion leaving the module, a node leads from
//    there back to where that recursion enters the module.
//  - Any indirect call, and any call of a declaration that may call back, leads
//    to a node for all unseen code. That node leads to each function that is
//    visible outside or has its address taken.
//
// A cycle that needs the last node is *possible*, and any other is *evident*.
// For example, a function that calls itself is on an evident cycle, and an
// exported one that calls qsort is on a possible cycle. In ThinLTO, most
// functions that call anything are on a possible cycle.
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
  /// The number of the evident cycle that it is on, or 0. The numbers mean
  /// nothing outside the module.
  unsigned Cycle = 0;
  /// That cycle includes an indirect call, or leaves the module.
  bool IsOpen = false;
  /// It is on a cycle through unseen code.
  bool IsPossible = false;

  explicit operator bool() const { return Cycle || IsPossible; }
};

/// For each function that \p M defines. \p Seen may be null.
llvm::DenseMap<llvm::Function *, Recursion>
findRecursion(llvm::Module &M, const ProfileCycles *Seen,
              llvm::FunctionAnalysisManager &FAM);

/// The result for \p F, read back from the marks in InlineMarks.h.
Recursion recursionOf(const llvm::Function &F);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_RECURSION_H
