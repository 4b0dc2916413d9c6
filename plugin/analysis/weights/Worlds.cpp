//===- Worlds.cpp - The possible states of tested values ------------------===//

#include "plugin/analysis/weights/Worlds.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace linktune;

static constexpr unsigned MaxWorlds = 1024;

/// A pair of integers for each way that two can be ordered, signed and not.
static constexpr std::pair<int, int> IntegerOrders[] = {
    {0, 0}, {0, 1}, {1, 0}, {0, -1}, {-1, 0}};
/// Equal, greater, less and unordered: the bits of a floating-point predicate.
static constexpr unsigned NumFloatOrders = 4;

void linktune::forEachTest(const Formula &F,
                           function_ref<void(const Test &)> Visit) {
  if (F.kind() == Formula::Kind::Test)
    Visit(F.test());
  for (const Formula &Operand : F.operands())
    forEachTest(Operand, Visit);
}

static bool shareVariable(const Test &A, const Test &B) {
  if (A.isOrphan() || B.isOrphan())
    return &A == &B;
  return (A.Left == B.Left && A.Right == B.Right) ||
         (A.Left == B.Right && A.Right == B.Left);
}

unsigned Worlds::variableOf(const Test &T) const {
  return find_if(
             Variables,
             [&](const Variable &V) { return shareVariable(*V.Example, T); }) -
         Variables.begin();
}

std::optional<Worlds> Worlds::of(ArrayRef<const Formula *> Formulas) {
  // Reject a huge switch early, since it may be a relative of every other
  // choice in its function.
  if (any_of(Formulas, [](const Formula *F) {
        return F->test().Ranges.size() > MaxWorlds;
      }))
    return std::nullopt;
  Worlds W;
  for (const Formula *F : Formulas)
    forEachTest(*F, [&](const Test &T) {
      unsigned Index = W.variableOf(T);
      if (Index == W.Variables.size())
        W.Variables.push_back({&T});
      for (const ConstantRange &Range : T.Ranges)
        W.Variables[Index].Starts.append({Range.getLower(), Range.getUpper()});
    });

  for (Variable &V : W.Variables) {
    sort(V.Starts, [](const APInt &A, const APInt &B) { return A.ult(B); });
    V.Starts.erase(llvm::unique(V.Starts), V.Starts.end());
    V.NumStates = V.Starts.size();
    if (V.Example->isRelation())
      V.NumStates = CmpInst::isFPPredicate(V.Example->Relation)
                        ? NumFloatOrders
                        : std::size(IntegerOrders);
    if (V.NumStates > MaxWorlds / W.Size)
      return std::nullopt;
    V.Stride = W.Size;
    W.Size *= V.NumStates;
  }
  return W;
}

static bool holds(CmpInst::Predicate Relation, unsigned Order) {
  if (CmpInst::isFPPredicate(Relation))
    return Relation >> Order & 1;
  auto [Left, Right] = IntegerOrders[Order];
  return ICmpInst::compare(APInt(8, Left, /*isSigned=*/true),
                           APInt(8, Right, /*isSigned=*/true), Relation);
}

static unsigned rangeHolding(ArrayRef<ConstantRange> Ranges, const APInt &X) {
  for (auto [Index, Range] : enumerate(Ranges))
    if (Range.contains(X))
      return Index + 1;
  return 0;
}

Outcomes Worlds::evaluate(const Test &T) const {
  const Variable &V = Variables[variableOf(T)];
  Outcomes ByState, ByWorld;
  for (unsigned State : seq(V.NumStates)) {
    if (!T.isRelation())
      ByState.push_back(rangeHolding(T.Ranges, V.Starts[State]));
    else if (T.Left == V.Example->Left)
      ByState.push_back(holds(T.Relation, State));
    else
      ByState.push_back(holds(CmpInst::getSwappedPredicate(T.Relation), State));
  }
  for (unsigned World : seq(Size))
    ByWorld.push_back(ByState[World / V.Stride % V.NumStates]);
  return ByWorld;
}

Outcomes Worlds::evaluate(const Formula &F) const {
  SmallVector<Outcomes, 3> In;
  for (const Formula &Operand : F.operands())
    In.push_back(evaluate(Operand));
  if (F.kind() == Formula::Kind::Test)
    In.push_back(evaluate(F.test()));

  auto OutcomeIn = [&](unsigned World) -> unsigned {
    switch (F.kind()) {
    case Formula::Kind::False:
      return 0;
    case Formula::Kind::True:
      return 1;
    case Formula::Kind::Test:
      return In[0][World];
    case Formula::Kind::And:
      return In[0][World] & In[1][World];
    case Formula::Kind::Or:
      return In[0][World] | In[1][World];
    case Formula::Kind::Xor:
      return In[0][World] ^ In[1][World];
    case Formula::Kind::Select:
      return In[In[0][World] ? 1 : 2][World];
    }
    llvm_unreachable("unknown kind of formula");
  };
  Outcomes Result;
  for (unsigned World : seq(Size))
    Result.push_back(OutcomeIn(World) ^ unsigned(F.isInverted()));
  return Result;
}

Outcomes Worlds::outcomes(const Formula &F, bool IsSwitch) const {
  Outcomes Result = evaluate(F);
  // The weight for true comes first.
  if (!IsSwitch)
    for (unsigned &Outcome : Result)
      Outcome = !Outcome;
  return Result;
}
