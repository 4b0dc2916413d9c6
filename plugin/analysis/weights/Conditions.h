//===- Conditions.h - What choices test, kept apart from the IR -*- C++ -*-===//
//
// A pass may delete a condition, invert it in place or rebuild it in another
// form, so a pointer to it says little after the pass. A Formula records what
// the condition meant, as logic over tests of values:
//
//   %a = add i32 %x, -10
//   %b = icmp ult i32 %a, 3
//   %c = fcmp olt float %u, %v
//   %d = and i1 %b, %c             (%x in [10, 13)) and (%u olt %v)
//
// Offsets, extensions and some masks are folded into the ranges, so different
// forms of one test come out equal. Value handles follow the values that the
// pass replaces. The depth is bounded, and so is the cost, except that a switch
// has a range for each case.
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

  /// \p Subject is a boolean, or a switch, which stands for its own test.
  explicit Formula(llvm::Value *Subject, unsigned Depth = 0);

  /// Whether a formula made of \p Subject now would be no different.
  bool describes(llvm::Value *Subject, unsigned Depth = 0) const;
  /// Whether \p Other, made later, has this form, given what was replaced.
  bool isSameAs(const Formula &Other) const;
  /// Rewrites this in terms of the values that the IR has now. Call it before
  /// reading a formula that no longer describes its subject.
  void update();

  Kind kind() const { return K; }
  /// Whether the formula is the negation of what kind() and the operands say.
  bool isInverted() const { return Inverted; }
  const Test &test() const { return TheTest; }
  llvm::ArrayRef<Formula> operands() const { return Operands; }

private:
  void allUsesReplacedWith(llvm::Value *New) override;

  Kind K;
  bool Inverted = false;
  /// The predicate that the compare behind a test had.
  llvm::CmpInst::Predicate Predicate = llvm::CmpInst::BAD_ICMP_PREDICATE;
  /// The tested values, or whatever has replaced them.
  llvm::WeakTrackingVH Left, Right;
  /// A later form of the same condition.
  std::unique_ptr<Formula> Successor;
  Test TheTest;
  std::vector<Formula> Operands;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H
