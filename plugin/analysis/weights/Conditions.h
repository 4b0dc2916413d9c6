//===- Conditions.h - What choices test, kept apart from the IR -*- C++ -*-===//
//
// A pass deletes conditions, inverts them in place and rebuilds them in other
// forms, so a pointer to one says little afterwards. This keeps what each one
// meant, as a formula over tests of values:
//
//   %a = add i32 %x, -10
//   %b = icmp ult i32 %a, 3              if (%x in [10, 13))
//   %c = fcmp olt float %u, %v             then (%u olt %v)
//   %d = select i1 %b, i1 %c, i1 false     else false
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/ValueHandle.h"
#include <deque>

namespace linktune {

/// A test of one integer against ranges, or of two values against each other.
/// Its outcome is 1 plus the index of the range that holds, or 1 if the
/// relation does; otherwise 0.
struct Test {
  llvm::WeakTrackingVH Left, Right;
  /// BAD_ICMP_PREDICATE for a test against ranges.
  llvm::CmpInst::Predicate Relation = llvm::CmpInst::BAD_ICMP_PREDICATE;
  llvm::SmallVector<llvm::ConstantRange, 1> Ranges;

  bool isRelation() const {
    return Relation != llvm::CmpInst::BAD_ICMP_PREDICATE;
  }
  /// Whether a value that it tests has been deleted.
  bool isOrphan() const { return !Left || (isRelation() && !Right); }
};

class Conditions;

/// A constant, a test, or an if-then-else of three formulas.
class Formula final : llvm::CallbackVH {
public:
  enum class Kind : uint8_t { False, True, Test, IfThenElse };

  Formula(Conditions &Owner, Kind K) : Owner(Owner), K(K) {}

  Kind kind() const { return K; }
  const Test &test() const { return TheTest; }
  Formula &operand(unsigned I) const { return *Operands[I]; }

  /// This formula in terms of the values that the IR has now.
  Formula &current();
  /// Whether \p Other, described later, has the very same form.
  bool isSameAs(const Formula &Other) const;

private:
  friend Conditions;
  void allUsesReplacedWith(llvm::Value *New) override;

  Conditions &Owner;
  Kind K;
  /// The predicate that the compare behind a test had.
  llvm::CmpInst::Predicate Predicate = llvm::CmpInst::BAD_ICMP_PREDICATE;
  Test TheTest;
  Formula *Operands[3] = {};
  /// A later form of the same condition.
  Formula *Successor = nullptr;
};

/// Makes and owns formulas.
class Conditions {
public:
  /// The condition of a select, a conditional branch or a switch.
  Formula &describe(llvm::Instruction &Choice);

private:
  friend Formula;
  Formula &make(Formula::Kind K) { return Formulas.emplace_back(*this, K); }
  Formula &constant(bool Value);
  Formula &ifThenElse(Formula &If, Formula &Then, Formula &Else);
  Formula &inverse(Formula &F);
  Formula &describeBoolean(llvm::Value *V, unsigned Depth = 0);
  Formula &describeTest(llvm::Value *V);

  std::deque<Formula> Formulas;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CONDITIONS_H
