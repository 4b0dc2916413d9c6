//===- Conditions.h - What choices test, kept apart from the IR -*- C++ -*-===//
//
// A pass deletes conditions, inverts them in place and rebuilds them in other
// forms, so a pointer to one says little afterwards. This keeps what each one
// meant, as a formula over tests of values:
//
//   %a = add i32 %x, -10
//   %b = icmp ult i32 %a, 3
//   %c = fcmp olt float %u, %v
//   %d = and i1 %b, %c             (%x in [10, 13)) and (%u olt %v)
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/ValueHandle.h"
#include <memory>
#include <vector>

namespace linktune {

/// A test of one integer against ranges, or of two values against each other.
/// Its outcome is 1 plus the index of the range that holds, or 1 if the
/// relation does; otherwise 0.
struct Test {
  llvm::Value *Left = nullptr, *Right = nullptr;
  /// BAD_ICMP_PREDICATE for a test against ranges.
  llvm::CmpInst::Predicate Relation = llvm::CmpInst::BAD_ICMP_PREDICATE;
  llvm::SmallVector<llvm::ConstantRange, 1> Ranges;

  bool isRelation() const {
    return Relation != llvm::CmpInst::BAD_ICMP_PREDICATE;
  }
  /// Whether a value that it tests has been deleted.
  bool isOrphan() const { return !Left || (isRelation() && !Right); }
};

/// A constant, a test, or logic over other formulas.
class Formula final : llvm::CallbackVH {
public:
  enum class Kind : uint8_t { False, True, Test, And, Or, Xor, Select };

  /// \p Subject is a boolean, or a switch to stand for the test that it makes.
  explicit Formula(llvm::Value *Subject, unsigned Depth = 0);

  /// Whether a formula made of \p Subject now would be no different.
  bool describes(llvm::Value *Subject, unsigned Depth = 0) const;
  /// Whether \p Other, made later, has this form, given what was replaced.
  bool isSameAs(const Formula &Other) const;
  /// Restates this in the values that the IR has now. Unless it still describes
  /// its subject, that must be done before it is read.
  void update();

  Kind kind() const { return K; }
  /// Whether it is the opposite of what the rest says.
  bool isInverted() const { return Inverted; }
  const Test &test() const { return TheTest; }
  llvm::ArrayRef<Formula> operands() const { return Operands; }

private:
  void allUsesReplacedWith(llvm::Value *New) override;

  Kind K;
  bool Inverted = false;
  /// The predicate that the compare behind a test had.
  llvm::CmpInst::Predicate Predicate = llvm::CmpInst::BAD_ICMP_PREDICATE;
  /// What the values in the test have become.
  llvm::WeakTrackingVH Left, Right;
  /// A later form of the same condition.
  std::unique_ptr<Formula> Successor;
  Test TheTest;
  std::vector<Formula> Operands;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H
