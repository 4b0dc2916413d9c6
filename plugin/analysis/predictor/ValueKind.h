//===- ValueKind.h - Values sorted into a few kinds -------------*- C++ -*-===//
//
// Classifies values, constants and types into the small numbers that the branch
// model takes as features. The model is fitted to those exact numbers, so run
// scripts/fit-model after any change.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_VALUEKIND_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_VALUEKIND_H

#include "plugin/analysis/ControlFlow.h"
#include "llvm/ADT/bit.h"

namespace linktune {

/// How a value is made. Roughly, the later ones vary less.
enum class ValueKind : uint8_t {
  Absent,
  Counter,
  LoopPhi,
  Call,
  Element,
  Masked,
  Sum,
  Difference,
  Arithmetic,
  Intrinsic,
  Pointee,
  Field,
  Phi,
  Select,
  Other,
  Local,
  Global,
  Argument,
  Address,
  LocalAddress,
  GlobalAddress,
  Constant,
};

ValueKind kindOf(const llvm::Value *V, const ControlFlow &CFG);

/// \p V without the casts around it.
const llvm::Value *uncast(const llvm::Value *V);

/// The object that a load reads, the first operand of arithmetic, or null.
const llvm::Value *sourceOf(const llvm::Value *V);

/// Classifies a constant by its likely meaning. Zero if \p V is not constant.
unsigned constantKind(const llvm::Value *V);

unsigned typeKind(const llvm::Type *T);

/// Classifies the mask of an `and`. Zero for anything else.
unsigned maskKind(const llvm::Value *V);

/// Classifies a load by the standard library class whose field it reads. Zero
/// for anything else.
unsigned containerKind(const llvm::Value *V);

/// A logarithmic scale: 0, 1, 2, 2, 3, 3, 3, 3, 4...
inline unsigned magnitude(uint64_t N) { return llvm::bit_width(N); }

/// The share of \p A in A + B, on a scale from 0 to 16.
inline unsigned share(uint64_t A, uint64_t B) {
  return 17 * (2 * A + 1) / (2 * (A + B + 1));
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_VALUEKIND_H
