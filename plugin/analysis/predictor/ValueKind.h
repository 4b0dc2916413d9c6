//===- ValueKind.h - Values sorted into a few kinds -------------*- C++ -*-===//
//
// The branch model is fitted to the numbers of these enumerators: after any
// change, run scripts/fit-model.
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

/// The object that a load reads, the chief operand of arithmetic, or null.
const llvm::Value *sourceOf(const llvm::Value *V);

/// Sorts constants by what they tend to mean. Zero if \p V is not constant.
unsigned constantKind(const llvm::Value *V);

unsigned typeKind(const llvm::Type *T);

/// Sorts the masks of `and`. Zero for anything else.
unsigned maskKind(const llvm::Value *V);

/// Sorts loads by the standard class that they read. Zero for anything else.
unsigned containerKind(const llvm::Value *V);

/// 0, 1, 2, 2, 3, 3, 3, 3, 4...
inline unsigned magnitude(uint64_t N) { return llvm::bit_width(N); }

/// The part that \p A is of the sum, from 0 to 16.
inline unsigned share(uint64_t A, uint64_t B) {
  return 17 * (2 * A + 1) / (2 * (A + B + 1));
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_VALUEKIND_H
