//===- BranchContext.cpp - Features from around a branch ------------------===//

#include "plugin/analysis/predictor/BranchContext.h"
#include "plugin/analysis/predictor/Induction.h"
#include "plugin/analysis/predictor/ValueKind.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace linktune;

namespace {

enum class Finding : uint8_t { Nothing, Equal, Unequal, Order, Case };
enum class Write : uint8_t { Unwritten, ByCallee, Other, Step, Fixed, Zero };
enum class Kinship : uint8_t {
  Unrelated,
  SameSource,
  Derived,
  SamePlace,
  Same
};

/// One operand of a comparison, and how one side of the branch uses it.
struct Operand {
  explicit Operand(const Value *Compared)
      : V(isa_and_nonnull<ConstantData>(Compared) ? nullptr : Compared),
        Source(V ? sourceOf(V) : nullptr), Place(placeBehind(V)) {}

  void note(const Instruction &I, const BranchHabits &Usage);

  const Value *V, *Source;
  const void *Place;
  unsigned Uses = 0, SourceUses = 0;
  Write Written = Write::Unwritten;
};

class Context {
public:
  Context(unsigned Node, const Value *Left, const ControlFlow &CFG,
          ArrayRef<BlockFacts> Blocks, const ProgramFacts &Program,
          BranchFeatures &Features);

  void describeHabits();
  void describeFunction();
  void describePrevious();
  void describeOrigin();
  void describeChain(unsigned Side);
  void describeWork(unsigned Side);

private:
  unsigned target(unsigned Side) const { return G.successors(Node)[Side]; }
  bool leadsTo(unsigned From, unsigned To) const {
    return G.successors(From).size() == 2 &&
           is_contained(G.successors(From), To);
  }
  SmallVector<unsigned, 8> firstBlocks(unsigned Side) const;

  unsigned Node;
  const ControlFlow &CFG;
  const Graph &G;
  const LoopForest &Loops;
  ArrayRef<BlockFacts> Blocks;
  const ProgramFacts &Program;
  const BranchHabits &Usage;
  BranchFeatures &Features;
  const CmpInst *Test;
  const Value *Left, *Right = nullptr;
};

} // namespace

/// The comparison on which \p BB branches, if it does.
static const CmpInst *testOf(const BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  return Branch && Branch->isConditional()
             ? dyn_cast<CmpInst>(Branch->getCondition())
             : nullptr;
}

/// Whether a phi of \p To takes \p V from \p From, as in "return Error".
static bool passesOn(const BasicBlock &To, const BasicBlock &From,
                     const Value *V) {
  auto *Phi = dyn_cast<PHINode>(&To.front());
  return Phi && Phi->getNumIncomingValues() <= MaxPhiInputs &&
         Phi->getIncomingValueForBlock(&From) == V;
}

static Kinship kinship(const Value *Later, const Value *Earlier) {
  if (Later == Earlier)
    return Kinship::Same;
  if (const void *Place = placeBehind(Later);
      Place && Place == placeBehind(Earlier))
    return Kinship::SamePlace;
  const Value *Source = sourceOf(Later);
  if (Source == Earlier)
    return Kinship::Derived;
  return Source && Source == sourceOf(Earlier) ? Kinship::SameSource
                                               : Kinship::Unrelated;
}

void Operand::note(const Instruction &I, const BranchHabits &Usage) {
  constexpr unsigned MaxOperands = 8;
  if (!V)
    return;
  if (I.getNumOperands() <= MaxOperands) {
    for (const Value *Used : I.operand_values()) {
      Uses += Used == V;
      SourceUses += Used == Source;
    }
  }
  if (!Place)
    return;
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    if (Usage.writes(Call->getCalledFunction(), Place))
      Written = std::max(Written, Write::ByCallee);
  } else if (isa<StoreInst>(I) && placeOf(I) == Place) {
    const Value *New = I.getOperand(0);
    Written = std::max(Written, constantOf(New) == 0        ? Write::Zero
                                : isa<Constant>(New)        ? Write::Fixed
                                : placeBehind(New) == Place ? Write::Step
                                                            : Write::Other);
  }
}

Context::Context(unsigned Node, const Value *Left, const ControlFlow &CFG,
                 ArrayRef<BlockFacts> Blocks, const ProgramFacts &Program,
                 BranchFeatures &Features)
    : Node(Node), CFG(CFG), G(CFG.graph()), Loops(CFG.loops()), Blocks(Blocks),
      Program(Program), Usage(Program.habits()), Features(Features),
      Test(testOf(CFG.block(Node))), Left(Left) {
  if (Test)
    Right = uncast(Test->getOperand(uncast(Test->getOperand(0)) == Left));
}

void Context::describeHabits() {
  const void *Place = placeBehind(Left);
  Habits Own = Usage.of(Place), Bound = Usage.of(placeBehind(Right));
  if (Place) {
    Features.set(BranchFeature::TestShare, 1 + share(Own.Tests, Own.Reads));
    Features.set(BranchFeature::TrustShare, 1 + share(Own.Trusts, Own.Tests));
    Features.set(BranchFeature::Clears, 1 + share(Own.Clears, Own.Writes));
    Features.set(BranchFeature::Steps, 1 + share(Own.Steps, Own.Writes));
    Features.set(BranchFeature::LiveSets, 1 + magnitude(Own.LiveSets));
  }
  if (Bound.Reads)
    Features.set(BranchFeature::WriteShare,
                 1 + share(Own.Writes, Bound.Writes));
  if (unsigned Alike = Test ? Usage.alike(*Test) : 0) {
    Features.set(BranchFeature::Alike, magnitude(Alike));
    Features.set(BranchFeature::AlikeShare,
                 1 + share(Alike, Own.Tests - std::min(Alike, Own.Tests)));
  }
  if (auto *Call = dyn_cast<CallBase>(Left))
    Features.set(BranchFeature::LeftTopic,
                 Program.topic(Call->getCalledFunction()));
  else if (auto *Global = dyn_cast_or_null<GlobalVariable>(sourceOf(Left)))
    Features.set(BranchFeature::LeftTopic, topicOf(Global->getName()));
}

void Context::describeFunction() {
  const Function &F = CFG.function();
  Features.set(BranchFeature::OwnTopic, Program.topic(&F));
  Features.set(BranchFeature::Callers, magnitude(Usage.callers(&F)));
  Features.set(BranchFeature::ResultType, typeKind(F.getReturnType()));
}

void Context::describePrevious() {
  unsigned Above = Blocks[Node].Dominator;
  if (Above == None)
    return;
  const BasicBlock &BB = CFG.block(Above);
  if (isa<SwitchInst, IndirectBrInst>(BB.getTerminator()))
    Features.set(BranchFeature::Previous, Finding::Case);
  const CmpInst *Before = testOf(BB);
  if (!Before || !leadsTo(Above, Node))
    return;
  CmpInst::Predicate Held = G.successors(Above)[0] == Node
                                ? Before->getPredicate()
                                : Before->getInversePredicate();
  Features.set(BranchFeature::Previous,
               Held == CmpInst::ICMP_EQ   ? Finding::Equal
               : Held == CmpInst::ICMP_NE ? Finding::Unequal
                                          : Finding::Order);
  Features.set(BranchFeature::PreviousConstant,
               constantKind(Before->getOperand(1)));
}

void Context::describeOrigin() {
  if (std::optional<Counter> Count = findCounter(Left, CFG)) {
    Features.set(BranchFeature::CounterStart, constantKind(Count->Start));
    Features.set(BranchFeature::CounterStep,
                 constantKind(Count->Next->getOperand(1)));
  } else if (auto *Phi = dyn_cast<PHINode>(Left);
             Phi && Phi->getNumIncomingValues()) {
    Features.set(BranchFeature::LeftOrigin,
                 kindOf(uncast(Phi->getIncomingValue(0)), CFG));
  } else if (const Value *Source = sourceOf(Left)) {
    Features.set(BranchFeature::LeftOrigin, kindOf(sourceOf(Source), CFG));
  }
  // Look for a write just before the test, as when a reference count is
  // decremented.
  constexpr unsigned MaxInstructions = 6;
  Operand Tested(Left);
  unsigned Seen = 0;
  for (const Instruction &I : reverse(CFG.block(Node))) {
    if (!I.isDebugOrPseudoInst() && ++Seen > MaxInstructions)
      break;
    Tested.note(I, Usage);
  }
  Features.set(BranchFeature::JustWritten, Tested.Written);
  if (!isa<Constant>(Left))
    Features.set(BranchFeature::LeftUses, Left->hasNUsesOrMore(2) +
                                              Left->hasNUsesOrMore(3) +
                                              Left->hasNUsesOrMore(6));
}

void Context::describeChain(unsigned Side) {
  unsigned To = target(Side), Other = target(!Side);
  unsigned Above = Blocks[Node].Dominator;
  Features.set(Side, SideFeature::SharedBefore,
               Above != None && leadsTo(Above, To));
  Features.set(Side, SideFeature::SharedAfter, leadsTo(Other, To));
  const CmpInst *Next = testOf(CFG.block(To));
  if (!Next)
    return;
  const Value *Tested = uncast(Next->getOperand(0));
  Features.set(Side, SideFeature::NextLeft, kindOf(Tested, CFG));
  Features.set(Side, SideFeature::NextConstant,
               constantKind(Next->getOperand(1)));
  Features.set(Side, SideFeature::NextKinship, kinship(Tested, Left));
}

/// The first few of the blocks that only this side leads to.
SmallVector<unsigned, 8> Context::firstBlocks(unsigned Side) const {
  constexpr unsigned MaxBlocks = 6;
  SmallVector<unsigned, 8> Found;
  auto Add = [&](unsigned From, unsigned To) {
    if (Found.size() != MaxBlocks && Blocks[To].Dominator == From &&
        !Blocks[To].Doomed && !is_contained(Found, To))
      Found.push_back(To);
  };
  if (Blocks[target(Side)].Predecessors == 1)
    Add(Node, target(Side));
  for (unsigned I = 0; I != Found.size(); ++I)
    for (unsigned To : G.successors(Found[I]).take_front(MaxBlocks))
      Add(Found[I], To);
  return Found;
}

void Context::describeWork(unsigned Side) {
  constexpr unsigned MaxInstructions = 40;
  Operand First(Left), Second(Right);
  unsigned Seen = 0, Loads = 0, Sums = 0, Fixed = 0;
  const Function *Callee = nullptr;
  Topic Work = Topic::Unknown;
  for (unsigned Block : firstBlocks(Side)) {
    for (const Instruction &I : CFG.block(Block)) {
      if (!I.isDebugOrPseudoInst() && ++Seen > MaxInstructions)
        break;
      First.note(I, Usage);
      Second.note(I, Usage);
      Loads += isa<LoadInst>(I);
      Sums += I.isBinaryOp();
      Fixed += isa<StoreInst>(I) && isa<Constant>(I.getOperand(0));
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !isa<IntrinsicInst>(Call) && Block == target(Side)) {
        Callee = Call->getCalledFunction();
        Work = std::max(Work, Program.topic(Callee));
      }
    }
  }
  Features.set(Side, SideFeature::LeftUsed, magnitude(First.Uses));
  Features.set(Side, SideFeature::SourceUsed, magnitude(First.SourceUses));
  Features.set(Side, SideFeature::PassesLeftOn,
               passesOn(CFG.block(target(Side)), CFG.block(Node), Left));
  Features.set(Side, SideFeature::LeftWritten, First.Written);
  Features.set(Side, SideFeature::RightWritten, Second.Written);
  Features.set(Side, SideFeature::Loads, magnitude(Loads));
  Features.set(Side, SideFeature::Arithmetic, magnitude(Sums));
  Features.set(Side, SideFeature::FixedStores, magnitude(Fixed));
  Features.set(Side, SideFeature::CallTopic, Work);
  Features.set(Side, SideFeature::CalleeCallers,
               magnitude(Usage.callers(Callee)));
}

void linktune::describeContext(unsigned Node, const Value *Left,
                               const ControlFlow &CFG,
                               ArrayRef<BlockFacts> Blocks,
                               const ProgramFacts &Program,
                               BranchFeatures &Features) {
  Context Around(Node, Left, CFG, Blocks, Program, Features);
  Around.describeHabits();
  Around.describeFunction();
  Around.describePrevious();
  Around.describeOrigin();
  for (unsigned Side : {0, 1}) {
    Around.describeChain(Side);
    Around.describeWork(Side);
  }
}
