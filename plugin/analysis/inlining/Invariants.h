//===- Invariants.h - What inlining lets LLVM hoist -------------*- C++ -*-===//
//
// A callee may compute many values from an argument, and drop each at once:
//
//   void step(long *Grid, long Width) { ++Grid[Width]; ++Grid[2 * Width]; ... }
//
// If it is inlined into a loop in which the argument does not change, LLVM
// hoists them all. They are then live at once, and are spilled to the caller's
// frame. The same happens between two inlined calls with the same argument.
// KeptConstants.h covers the constants that the callee has already.
//
// The cost is one walk of the callee, and a bounded search of the caller's
// blocks for each argument.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_INVARIANTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_INVARIANTS_H

#include <cstdint>

namespace llvm {
class CallBase;
} // namespace llvm

namespace linktune {

/// The size of the values that may be hoisted if \p Call is inlined. With
/// \p IsNested, its caller may itself be inlined into a loop.
uint64_t hoistedBytes(const llvm::CallBase &Call, bool IsNested = false);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_INVARIANTS_H
