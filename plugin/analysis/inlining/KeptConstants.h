//===- KeptConstants.h - Constants that may take stack ----------*- C++ -*-===//
//
// A constant that is not an immediate operand needs a register. The code
// generator hoists it out of a loop, or shares it between two uses, even across
// a call. So a callee that needs no stack of its own can grow its caller's
// frame:
//
//   for (; N; N = N->Next) {
//     Sum = mix(Sum);         // inlined, with its 64-bit multipliers
//     walk(N->Child);         // they now live in callee-saved registers
//   }
//
// When those registers run out, most constants are built again at each use. On
// AArch64, floating-point constants, vectors and addresses within a global are
// spilled instead, without limit.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_KEPTCONSTANTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_KEPTCONSTANTS_H

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace linktune {

struct KeptConstants {
  explicit KeptConstants(const llvm::Function &F);

  /// Adds those of an inlined callee.
  void add(KeptConstants Other) {
    Any |= Other.Any;
    SpilledBytes += Other.SpilledBytes;
  }

  /// Whether any needs a register.
  bool Any = false;
  /// The size of those that would be spilled.
  uint64_t SpilledBytes = 0;
};

/// The size of the callee-saved integer registers of the processor of \p F.
uint64_t calleeSavedBytes(const llvm::Function &F);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_KEPTCONSTANTS_H
