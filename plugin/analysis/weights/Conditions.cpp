//===- Conditions.cpp - What choices test, kept apart from the IR ---------===//

#include "plugin/analysis/weights/Conditions.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace linktune;

/// Logic that is nested deeper than this is treated as an opaque value, and so
/// is a longer chain of arithmetic. The limit also stops cycles in unreachable
/// code.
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
  return isa_and_nonnull<FreezeInst, PHINode>(I) && I->getNumOperands() == 1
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

static Test testOf(CmpInst &Compare) {
  CmpInst::Predicate Predicate = Compare.getPredicate();
  Value *Left = Compare.getOperand(0), *Right = Compare.getOperand(1);
  if (isa<ConstantInt>(Left)) {
    std::swap(Left, Right);
    Predicate = CmpInst::getSwappedPredicate(Predicate);
  }
  auto *C = dyn_cast<ConstantInt>(Right);
  if (!C)
    return {Left, Right, Predicate, {}};
  Test T;
  T.Ranges.push_back(
      ConstantRange::makeExactICmpRegion(Predicate, C->getValue()));
  if (ICmpInst::isEquality(Predicate))
    Left = unmask(Left, C->getValue(), Predicate == CmpInst::ICMP_EQ, T.Ranges);
  T.Left = peel(Left, T.Ranges);
  return T;
}

static Test testOf(Value *Subject) {
  if (auto *Compare = dyn_cast<CmpInst>(Subject))
    return testOf(*Compare);
  Test T;
  if (auto *Switch = dyn_cast<SwitchInst>(Subject)) {
    T.Ranges.reserve(Switch->getNumCases());
    for (const auto &Case : Switch->cases())
      T.Ranges.emplace_back(Case.getCaseValue()->getValue());
    Subject = Switch->getCondition();
  } else {
    T.Ranges.emplace_back(APInt(/*numBits=*/1, /*val=*/1));
  }
  T.Left = peel(Subject, T.Ranges);
  return T;
}

static CmpInst::Predicate predicateOf(Value *V) {
  auto *Compare = dyn_cast_or_null<CmpInst>(V);
  return Compare ? Compare->getPredicate() : CmpInst::BAD_ICMP_PREDICATE;
}

/// Moves \p Subject past any copies, and says what is there.
static Formula::Kind classify(Value *&Subject, unsigned &Depth) {
  for (; Depth < MaxDepth && copiedFrom(Subject); ++Depth)
    Subject = copiedFrom(Subject);
  if (auto *C = dyn_cast<ConstantInt>(Subject))
    return C->isOne() ? Formula::Kind::True : Formula::Kind::False;
  auto *I = dyn_cast<Instruction>(Subject);
  switch (I && Depth < MaxDepth ? I->getOpcode() : 0) {
  case Instruction::And:
    return Formula::Kind::And;
  case Instruction::Or:
    return Formula::Kind::Or;
  case Instruction::Xor:
    return Formula::Kind::Xor;
  case Instruction::Select:
    return Formula::Kind::Select;
  default:
    return Formula::Kind::Test;
  }
}

Formula::Formula(Value *Subject, unsigned Depth) : K(classify(Subject, Depth)) {
  if (K == Kind::False || K == Kind::True)
    return;
  setValPtr(Subject);
  if (K == Kind::Test) {
    Predicate = predicateOf(Subject);
    TheTest = testOf(Subject);
    Left = TheTest.Left;
    Right = TheTest.Right;
    return;
  }
  auto *Logic = cast<Instruction>(Subject);
  Operands.reserve(Logic->getNumOperands());
  for (Value *Operand : Logic->operands())
    Operands.emplace_back(Operand, Depth + 1);
}

bool Formula::describes(Value *Subject, unsigned Depth) const {
  if (classify(Subject, Depth) != K)
    return false;
  if (K == Kind::False || K == Kind::True)
    return true;
  if (Subject != getValPtr())
    return false;
  if (K != Kind::Test)
    return all_of(enumerate(Operands), [&](auto Operand) {
      return Operand.value().describes(
          cast<User>(Subject)->getOperand(Operand.index()), Depth + 1);
    });
  Test Now = testOf(Subject);
  return Predicate == predicateOf(Subject) && Left == Now.Left &&
         Right == Now.Right && TheTest.Left == Now.Left &&
         TheTest.Right == Now.Right && TheTest.Ranges == Now.Ranges;
}

bool Formula::isSameAs(const Formula &Other) const {
  return K == Other.K && !Successor && Left == Other.Left &&
         Right == Other.Right && TheTest.Relation == Other.TheTest.Relation &&
         TheTest.Ranges == Other.TheTest.Ranges &&
         all_of_zip(Operands, Other.Operands, std::mem_fn(&Formula::isSameAs));
}

// The replacement is described at once, as InstCombine may invert it next.
void Formula::allUsesReplacedWith(Value *New) {
  Value *Old = getValPtr();
  setValPtr(nullptr);
  // InstCombine may replace logic with its inverse and then adjust the users,
  // so such a replacement need not mean the same.
  if (K != Kind::Test && !isa<CmpInst>(New))
    return;
  CmpInst::Predicate Now = predicateOf(Old);
  if (Now != Predicate && CmpInst::getInversePredicate(Now) != Predicate)
    return;
  Successor = std::make_unique<Formula>(New);
  Successor->Inverted = Now != Predicate;
}

void Formula::update() {
  while (std::unique_ptr<Formula> Next = std::move(Successor)) {
    Next->Inverted ^= Inverted;
    *this = std::move(*Next);
  }
  for (Formula &Operand : Operands)
    Operand.update();
  if (K != Kind::Test)
    return;

  // A compare that kept its predicate means what it did, whatever its operands.
  auto *Compare = dyn_cast_or_null<CmpInst>(getValPtr());
  if (Compare && Compare->getPredicate() == Predicate) {
    TheTest = testOf(*Compare);
    return;
  }
  TheTest.Left = Left;
  TheTest.Right = Right;
  if (Left && !TheTest.isRelation())
    TheTest.Left = peel(Left, TheTest.Ranges);
}
