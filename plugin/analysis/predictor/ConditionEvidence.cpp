//===- ConditionEvidence.cpp - What a branch tests ------------------------===//

#include "plugin/analysis/predictor/ConditionEvidence.h"
#include "plugin/analysis/predictor/ValueKind.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace linktune;

namespace {

/// "Left Predicate Right", with what varies most on the left. A plain truth
/// value has no Right, and is compared with zero.
struct Test {
  Test(Value *Condition, bool Negated, const ControlFlow &CFG);

  CmpInst::Predicate predicate(unsigned Side) const {
    return Side ? CmpInst::getInversePredicate(Predicate) : Predicate;
  }
  unsigned relation(unsigned Side) const;
  /// Left, before a constant was added to it or masked it.
  const Value *input() const;
  /// The side that a value of input() leads to, if Right is constant.
  std::optional<unsigned> sideFor(int64_t Input) const;

  const Value *Left, *Right = nullptr;
  CmpInst::Predicate Predicate = CmpInst::ICMP_NE;
  ValueKind LeftKind, RightKind = ValueKind::Absent;
};

enum class Junction : uint8_t { Single, All, Any };

} // namespace

/// Takes `not` and `freeze` off a condition.
static Value *peel(Value *V, bool &Negated) {
  Value *Inner;
  if (match(V, m_Freeze(m_Value(Inner))))
    V = Inner;
  if (!match(V, m_Not(m_Value(Inner))))
    return V;
  Negated = !Negated;
  return Inner;
}

static Junction splitJunction(Value *V, Value *&First, Value *&Last) {
  Value *A, *B;
  bool All = match(V, m_LogicalAnd(m_Value(A), m_Value(B)));
  if (!All && !match(V, m_LogicalOr(m_Value(A), m_Value(B))))
    return Junction::Single;
  First = A;
  Last = B;
  return All ? Junction::All : Junction::Any;
}

Test::Test(Value *Condition, bool Negated, const ControlFlow &CFG) {
  Condition = peel(Condition, Negated);
  auto *Compare = dyn_cast<CmpInst>(Condition);
  Left = uncast(Compare ? Compare->getOperand(0) : Condition);
  LeftKind = kindOf(Left, CFG);
  if (Compare) {
    Right = uncast(Compare->getOperand(1));
    RightKind = kindOf(Right, CFG);
    Predicate = Compare->getPredicate();
    if (RightKind < LeftKind) {
      std::swap(Left, Right);
      std::swap(LeftKind, RightKind);
      Predicate = CmpInst::getSwappedPredicate(Predicate);
    }
  }
  Predicate = predicate(Negated);
}

unsigned Test::relation(unsigned Side) const {
  CmpInst::Predicate P = predicate(Side);
  if (CmpInst::isIntPredicate(P))
    return 1 + P - CmpInst::FIRST_ICMP_PREDICATE;
  // Whether a floating-point test holds for a NaN hardly matters.
  return P == CmpInst::FCMP_UNO ? 19 : 11 + (P & CmpInst::FCMP_ORD);
}

/// 0 if \p V varies in \p Loop, 1 if it is reloaded from an invariant address,
/// 2 if it is invariant, and 3 if there is no loop or no value.
static unsigned invariance(const Value *V, unsigned Loop,
                           const ControlFlow &CFG) {
  if (!V || Loop == None)
    return 3;
  auto IsFixed = [&](const Value *Part) {
    auto *I = dyn_cast<Instruction>(Part);
    return !I || !CFG.loops().contains(Loop, CFG.node(I->getParent()));
  };
  if (IsFixed(V))
    return 2;
  return isa<LoadInst>(V) && kindOf(V, CFG) != ValueKind::Element &&
         IsFixed(sourceOf(V));
}

const Value *Test::input() const {
  bool Adjusted = LeftKind == ValueKind::Masked || LeftKind == ValueKind::Sum;
  return Adjusted && constantOf(cast<User>(Left)->getOperand(1))
             ? sourceOf(Left)
             : Left;
}

std::optional<unsigned> Test::sideFor(int64_t Input) const {
  std::optional<int64_t> Bound = Right ? constantOf(Right) : 0;
  if (!Bound || !CmpInst::isIntPredicate(Predicate))
    return std::nullopt;
  // Sign extension keeps the order of both signed and unsigned numbers.
  uint64_t Number = Input;
  if (input() != Left) {
    uint64_t Operand = *constantOf(cast<User>(Left)->getOperand(1));
    Number = LeftKind == ValueKind::Sum ? Number + Operand : Number & Operand;
  }
  return !ICmpInst::compare(APInt(64, Number), APInt(64, *Bound), Predicate);
}

/// Sets a feature that holds of one side and not of the other, or of neither.
static void setAnswer(SideFeature Feature, std::optional<unsigned> Yes,
                      BranchFeatures &Features) {
  for (unsigned Side : {0, 1})
    Features.set(Side, Feature, Yes ? 2 * (*Yes == Side) : 1);
}

static void describeRelation(const Test &T, BranchFeatures &Features) {
  std::optional<unsigned> Equal, Less;
  for (unsigned Side : {0, 1}) {
    Features.set(Side, SideFeature::Relation, T.relation(Side));
    CmpInst::Predicate P = T.predicate(Side);
    if (P == CmpInst::ICMP_EQ && T.Right)
      Equal = Side;
    if (ICmpInst::isLT(P) || ICmpInst::isLE(P))
      Less = Side;
  }
  setAnswer(SideFeature::IsEqual, Equal, Features);
  setAnswer(SideFeature::IsLess, Less, Features);
  setAnswer(SideFeature::TakenByZero, T.sideFor(0), Features);
  setAnswer(SideFeature::TakenBySmall, T.sideFor(3), Features);
  setAnswer(SideFeature::TakenByLetter, T.sideFor('e'), Features);
}

/// Finds the constants that the module assigns to the tested value, and counts
/// how many would lead to each side.
static void countVotes(const Test &T, const ProgramFacts &Program,
                       BranchFeatures &Features) {
  ValueSources Sources = Program.sources(T.input());
  Features.set(BranchFeature::UnknownValues, magnitude(Sources.Unknown));
  unsigned Votes[2] = {};
  for (auto [Number, Count] : Sources.Constants)
    if (std::optional<unsigned> Side = T.sideFor(Number))
      Votes[*Side] += Count;
  Features.set(BranchFeature::Reads, magnitude(Sources.Reads));
  Features.set(BranchFeature::ReadShare,
               share(Sources.Reads, Votes[0] + Votes[1] + Sources.Unknown));
  for (unsigned Side : {0, 1}) {
    Features.set(Side, SideFeature::Votes, magnitude(Votes[Side]));
    Features.set(Side, SideFeature::VoteShare,
                 share(Votes[Side], Votes[!Side] + Sources.Unknown));
  }
}

static void describeOperands(const Test &T, const BasicBlock &BB,
                             const ControlFlow &CFG,
                             const ProgramFacts &Program,
                             BranchFeatures &Features) {
  const Value *LeftSource = sourceOf(T.Left);
  const Value *RightSource = T.Right ? sourceOf(T.Right) : nullptr;
  Features.set(BranchFeature::ValueType, typeKind(T.Left->getType()));
  Features.set(BranchFeature::Left, T.LeftKind);
  Features.set(BranchFeature::Right, T.RightKind);
  Features.set(BranchFeature::LeftSource, kindOf(LeftSource, CFG));
  Features.set(BranchFeature::RightSource, kindOf(RightSource, CFG));
  Features.set(BranchFeature::RightConstant,
               T.Right ? constantKind(T.Right) : 0);
  Features.set(BranchFeature::Mask, maskKind(T.Left));
  if (T.LeftKind == ValueKind::Sum)
    Features.set(BranchFeature::Addend,
                 constantKind(cast<User>(T.Left)->getOperand(1)));
  Features.set(BranchFeature::Container, containerKind(T.Left));
  if (LeftSource && LeftSource == RightSource)
    Features.set(BranchFeature::SameObject, isa<LoadInst>(T.Right) ? 1 : 2);

  unsigned Loop = CFG.loops().loopOf(CFG.node(&BB));
  Features.set(BranchFeature::LeftInvariant, invariance(T.Left, Loop, CFG));
  Features.set(BranchFeature::RightInvariant, invariance(T.Right, Loop, CFG));
  auto *Made = dyn_cast<Instruction>(T.Left);
  Features.set(BranchFeature::LeftIsOld, !Made || Made->getParent() != &BB);

  if (auto *Call = dyn_cast<CallBase>(T.Left)) {
    Features.set(BranchFeature::Callee, Program.role(*Call));
    Features.set(BranchFeature::CalleeSize,
                 magnitude(Program.size(Call->getCalledFunction())));
  }
}

const Value *linktune::describeCondition(const BranchInst &Branch,
                                         const ControlFlow &CFG,
                                         const ProgramFacts &Program,
                                         BranchFeatures &Features) {
  bool Negated = false;
  Value *First = peel(Branch.getCondition(), Negated), *Last, *Middle;
  Junction Joined = splitJunction(First, First, Last);
  if (Joined != Junction::Single) {
    splitJunction(First, First, Middle);
    Test Second(Last, Negated, CFG);
    Features.set(BranchFeature::SecondLeft, Second.LeftKind);
    Features.set(BranchFeature::SecondConstant,
                 Second.Right ? constantKind(Second.Right) : 0);
    unsigned NeedsAll = Negated == (Joined == Junction::All);
    for (unsigned Side : {0, 1}) {
      Features.set(Side, SideFeature::SecondRelation, Second.relation(Side));
      Features.set(Side, SideFeature::Junction,
                   Side == NeedsAll ? Junction::All : Junction::Any);
    }
  }

  Test Chief(First, Negated, CFG);
  describeRelation(Chief, Features);
  describeOperands(Chief, *Branch.getParent(), CFG, Program, Features);
  countVotes(Chief, Program, Features);
  return Chief.Left;
}
