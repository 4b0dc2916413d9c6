//===- Conditions.cpp - What choices test, kept apart from the IR ---------===//

#include "plugin/analysis/weights/Conditions.h"
#include "plugin/analysis/weights/Choice.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace linktune;

/// Logic that is nested deeper is taken for an opaque boolean, and so is a
/// longer chain of arithmetic. Unreachable code can even be cyclic.
static constexpr unsigned MaxDepth = 5;

/// The values of \p Width bits whose extension lies in \p Range.
static ConstantRange narrow(const ConstantRange &Range, unsigned Width,
                            bool Signed) {
  ConstantRange All = ConstantRange::getFull(Width);
  ConstantRange Image = Signed ? All.signExtend(Range.getBitWidth())
                               : All.zeroExtend(Range.getBitWidth());
  // If the range covers both ends of the image, its inverse is in one piece.
  std::optional<ConstantRange> Part = Range.exactIntersectWith(Image);
  if (!Part)
    return narrow(Range.inverse(), Width, Signed).inverse();
  if (Part->isEmptySet())
    return ConstantRange::getEmpty(Width);
  return ConstantRange::getNonEmpty(Part->getLower().trunc(Width),
                                    Part->getUpper().trunc(Width));
}

/// The operand of a freeze, or of a phi that has only one, as at a loop's exit.
static Value *copiedFrom(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I && isa<FreezeInst, PHINode>(I) && I->getNumOperands() == 1
             ? I->getOperand(0)
             : nullptr;
}

/// Restates ranges of \p V as ranges of the value that it is an offset or an
/// extension of, and returns that.
static Value *peel(Value *V, MutableArrayRef<ConstantRange> Ranges) {
  for (unsigned Depth = 0; Depth < MaxDepth && isa<Instruction>(V); ++Depth) {
    Value *Inner = nullptr;
    const APInt *C = nullptr;
    if (match(V, m_Add(m_Value(Inner), m_APInt(C)))) {
      for (ConstantRange &Range : Ranges)
        Range = Range.subtract(*C);
    } else if (match(V, m_Sub(m_Value(Inner), m_APInt(C)))) {
      for (ConstantRange &Range : Ranges)
        Range = Range.subtract(-*C);
    } else if (match(V, m_ZExtOrSExt(m_Value(Inner)))) {
      for (ConstantRange &Range : Ranges)
        Range = narrow(Range, Inner->getType()->getIntegerBitWidth(),
                       isa<SExtInst>(V));
    } else if (copiedFrom(V)) {
      Inner = copiedFrom(V);
    } else {
      break;
    }
    V = Inner;
  }
  return V;
}

/// InstCombine tests for either of two values, or for an aligned range, by
/// masking. Restates `V == C` as \p Ranges of the value under the mask.
static Value *unmask(Value *V, const APInt &C, bool Equal,
                     SmallVectorImpl<ConstantRange> &Ranges) {
  Value *Inner = nullptr;
  const APInt *Mask = nullptr;
  if (!match(V, m_And(m_Value(Inner), m_APInt(Mask))) || !C.isSubsetOf(*Mask))
    return V;
  APInt Free = ~*Mask;
  if (Mask->isNegatedPowerOf2()) {
    ConstantRange Range(C, C + Free + 1);
    Ranges.assign({Equal ? Range : Range.inverse()});
  } else if (Free.isPowerOf2() && Equal) {
    Ranges.assign({C, C + Free});
  } else if (Free.isPowerOf2()) {
    Ranges.assign({{C + 1, C + Free}, {C + Free + 1, C}});
  } else {
    return V;
  }
  return Inner;
}

Formula &Conditions::constant(bool Value) {
  return make(Value ? Formula::Kind::True : Formula::Kind::False);
}

Formula &Conditions::ifThenElse(Formula &If, Formula &Then, Formula &Else) {
  Formula &F = make(Formula::Kind::IfThenElse);
  F.Operands[0] = &If;
  F.Operands[1] = &Then;
  F.Operands[2] = &Else;
  return F;
}

Formula &Conditions::inverse(Formula &F) {
  return ifThenElse(F, constant(false), constant(true));
}

Formula &Conditions::describeTest(Value *V) {
  Formula &F = make(Formula::Kind::Test);
  F.setValPtr(V);
  Test &T = F.TheTest;
  auto *Compare = dyn_cast<CmpInst>(V);
  if (!Compare) {
    T.Ranges.emplace_back(APInt(/*numBits=*/1, /*val=*/1));
    T.Left = V;
    return F;
  }

  CmpInst::Predicate Predicate = F.Predicate = Compare->getPredicate();
  Value *Left = Compare->getOperand(0), *Right = Compare->getOperand(1);
  if (isa<ConstantInt>(Left)) {
    std::swap(Left, Right);
    Predicate = CmpInst::getSwappedPredicate(Predicate);
  }
  if (auto *C = dyn_cast<ConstantInt>(Right)) {
    T.Ranges.push_back(
        ConstantRange::makeExactICmpRegion(Predicate, C->getValue()));
    if (ICmpInst::isEquality(Predicate))
      Left =
          unmask(Left, C->getValue(), Predicate == CmpInst::ICMP_EQ, T.Ranges);
    T.Left = peel(Left, T.Ranges);
  } else {
    T.Relation = Predicate;
    T.Left = Left;
    T.Right = Right;
  }
  return F;
}

Formula &Conditions::describeBoolean(Value *V, unsigned Depth) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return constant(C->isOne());
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return describeTest(V);

  auto Operand = [&](unsigned N) -> Formula & {
    return describeBoolean(I->getOperand(N), Depth + 1);
  };
  if (copiedFrom(I))
    return Operand(0);
  Formula *Logic = nullptr;
  switch (I->getOpcode()) {
  case Instruction::And:
    Logic = &ifThenElse(Operand(0), Operand(1), constant(false));
    break;
  case Instruction::Or:
    Logic = &ifThenElse(Operand(0), constant(true), Operand(1));
    break;
  case Instruction::Select:
    Logic = &ifThenElse(Operand(0), Operand(1), Operand(2));
    break;
  case Instruction::Xor: {
    Formula &Second = Operand(1);
    Logic = &ifThenElse(Operand(0), inverse(Second), Second);
    break;
  }
  default:
    return describeTest(V);
  }
  Logic->setValPtr(V);
  return *Logic;
}

Formula &Conditions::describe(Instruction &Choice) {
  auto *Switch = dyn_cast<SwitchInst>(&Choice);
  if (!Switch)
    return describeBoolean(conditionOf(Choice));
  Formula &F = make(Formula::Kind::Test);
  Test &T = F.TheTest;
  T.Ranges.reserve(Switch->getNumCases());
  for (const auto &Case : Switch->cases())
    T.Ranges.emplace_back(Case.getCaseValue()->getValue());
  T.Left = peel(Switch->getCondition(), T.Ranges);
  return F;
}

// The replacement is described at once, as InstCombine may invert it next.
void Formula::allUsesReplacedWith(Value *New) {
  auto *Compare = dyn_cast<CmpInst>(getValPtr());
  setValPtr(nullptr);
  // InstCombine may replace logic with its inverse, and then mend the users.
  if (K == Kind::IfThenElse && !isa<CmpInst>(New))
    return;
  if (!Compare || Compare->getPredicate() == Predicate)
    Successor = &Owner.describeBoolean(New);
  else if (Compare->getInversePredicate() == Predicate)
    Successor = &Owner.inverse(Owner.describeBoolean(New));
}

Formula &Formula::current() {
  if (Successor)
    return Successor->current();
  if (K != Kind::Test)
    return *this;

  // A compare that kept its predicate means what it did, whatever its operands.
  auto *Compare = dyn_cast_or_null<CmpInst>(getValPtr());
  setValPtr(nullptr);
  if (Compare && Compare->getPredicate() == Predicate)
    TheTest = Owner.describeTest(Compare).TheTest;
  else if (TheTest.Left && !TheTest.isRelation())
    TheTest.Left = peel(TheTest.Left, TheTest.Ranges);
  return *this;
}

bool Formula::isSameAs(const Formula &Other) const {
  if (K != Other.K || Successor)
    return false;
  if (K == Kind::IfThenElse)
    return all_of(seq(3), [&](unsigned I) {
      return operand(I).isSameAs(Other.operand(I));
    });
  const Test &A = TheTest, &B = Other.TheTest;
  return A.Left == B.Left && A.Right == B.Right && A.Relation == B.Relation &&
         A.Ranges == B.Ranges;
}
