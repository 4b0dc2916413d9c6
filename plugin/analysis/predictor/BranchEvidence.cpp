//===- BranchEvidence.cpp - The features of two-way branches --------------===//

#include "plugin/analysis/predictor/BranchEvidence.h"
#include "plugin/analysis/predictor/BranchContext.h"
#include "plugin/analysis/predictor/ConditionEvidence.h"
#include "plugin/analysis/predictor/Induction.h"
#include "plugin/analysis/predictor/ValueKind.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace linktune;

namespace {

enum class LoopEdge : uint8_t { Plain, Back, Exit, ExitAndBack, Enter };
enum class RunEnd : uint8_t {
  Other,
  Return,
  Branch,
  Retest,
  Switch,
  Back,
  Loop
};
enum class UseKind : uint8_t { Unused, Other, Passed, Followed, Overwritten };

} // namespace

/// Whether \p A and \p B are one value, or are loaded from one address.
static bool isSameVariable(const Value *A, const Value *B) {
  return A == B || (isa<LoadInst>(A) && isa<LoadInst>(B) &&
                    getPointerOperand(A) == getPointerOperand(B));
}

/// Whether the branch or switch that ends \p BB tests \p V.
static bool tests(const BasicBlock &BB, const Value *V) {
  const Instruction *End = BB.getTerminator();
  if (!isa<BranchInst, SwitchInst>(End) || End->getNumSuccessors() < 2)
    return false;
  const Value *Tested = End->getOperand(0);
  if (auto *Compare = dyn_cast<CmpInst>(Tested))
    Tested = Compare->getOperand(0);
  Tested = uncast(Tested);
  return isSameVariable(Tested, V) ||
         (maskKind(Tested) && maskKind(V) && sourceOf(Tested) == sourceOf(V));
}

/// What \p V is when its block is entered from \p From.
static const Value *valueFrom(const Value *V, const BasicBlock &From) {
  auto *Phi = dyn_cast<PHINode>(V);
  int Input = Phi && Phi->getNumIncomingValues() <= MaxPhiInputs
                  ? Phi->getBasicBlockIndex(&From)
                  : -1;
  return Input < 0 ? V : Phi->getIncomingValue(Input);
}

/// The use of \p V near the start of \p BB that ranks highest in UseKind.
static UseKind findUse(const BasicBlock &BB, const Value *V) {
  constexpr unsigned MaxInstructions = 12, MaxOperands = 6;
  const Value *Address = isa<LoadInst>(V) ? getPointerOperand(V) : nullptr;
  UseKind Best = UseKind::Unused;
  unsigned Seen = 0;
  for (const Instruction &I : BB) {
    if (!I.isDebugOrPseudoInst() && ++Seen > MaxInstructions)
      break;
    if (isa<StoreInst>(I) && getPointerOperand(&I) == Address)
      return UseKind::Overwritten;
    if (isa<PHINode>(I) || I.getNumOperands() > MaxOperands ||
        !is_contained(I.operand_values(), V))
      continue;
    Best = std::max(Best, getPointerOperand(&I) == V ? UseKind::Followed
                          : isa<CallBase>(I)         ? UseKind::Passed
                                                     : UseKind::Other);
  }
  return Best;
}

/// Describes one side of a branch.
class BranchEvidence::Side {
public:
  Side(const BranchEvidence &E, unsigned From, unsigned Index,
       BranchFeatures &Features)
      : E(E), Features(Features), From(From), Index(Index),
        Edge(E.G.firstEdge(From) + Index),
        OtherEdge(E.G.firstEdge(From) + !Index), To(E.G.target(Edge)) {}

  void describeEdge();
  void describeRun(const Value *Tested);
  void describeRegion();

private:
  template <class T> void set(SideFeature Feature, T Value) {
    Features.set(Index, Feature, Value);
  }
  LoopEdge loopEdge() const;
  RunEnd runEnd(unsigned Last, unsigned Arrival, const Value *Tested) const;
  Contents region(unsigned Way) const;
  unsigned detour(unsigned Way, unsigned BlockFacts::*Cost) const;

  const BranchEvidence &E;
  BranchFeatures &Features;
  unsigned From, Index, Edge, OtherEdge, To;
};

LoopEdge BranchEvidence::Side::loopEdge() const {
  bool Back = E.Loops.isBackEdge(Edge);
  if (E.Loops.isExit(Edge))
    return Back ? LoopEdge::ExitAndBack : LoopEdge::Exit;
  if (Back)
    return LoopEdge::Back;
  return E.Loops.isHeader(To) ? LoopEdge::Enter : LoopEdge::Plain;
}

void BranchEvidence::Side::describeEdge() {
  set(SideFeature::LoopEdge, loopEdge());
  set(SideFeature::IsJoin, E.Blocks[From].Join == To);
  set(SideFeature::Predecessors, magnitude(E.Blocks[To].Predecessors - 1));
  set(SideFeature::Placement, To <= From ? 0 : magnitude(To - From));
  const Value *Input = valueFrom(&E.CFG.block(To).front(), E.CFG.block(From));
  set(SideFeature::PhiInput, constantKind(Input));
}

RunEnd BranchEvidence::Side::runEnd(unsigned Last, unsigned Arrival,
                                    const Value *Tested) const {
  if (E.Loops.isHeader(Last))
    return E.Loops.isBackEdge(Arrival) ? RunEnd::Back : RunEnd::Loop;
  const BasicBlock &BB = E.CFG.block(Last);
  if (tests(BB, Tested))
    return RunEnd::Retest;
  if (isa<ReturnInst>(BB.getTerminator()))
    return RunEnd::Return;
  if (isa<SwitchInst, IndirectBrInst>(BB.getTerminator()))
    return RunEnd::Switch;
  if (E.G.successors(Last).size() != 2)
    return RunEnd::Other;
  return any_of(E.G.edges(Last),
                [&](unsigned Next) { return E.Loops.isBackEdge(Next); })
             ? RunEnd::Back
             : RunEnd::Branch;
}

void BranchEvidence::Side::describeRun(const Value *Tested) {
  // The contents count only until another path joins.
  constexpr unsigned MaxBlocks = 4;
  Contents Run;
  unsigned Arrival = Edge, Last = To;
  bool Alone = true;
  for (unsigned Length = 1;; ++Length) {
    Alone &= E.Blocks[Last].Predecessors == 1 && !E.Loops.isHeader(Last);
    if (Alone || Length == 1)
      Run += E.Blocks[Last].Own;
    bool Straight = E.G.successors(Last).size() == 1 ||
                    isa<InvokeInst>(E.CFG.block(Last).getTerminator());
    if (!Straight || Length == MaxBlocks || E.Loops.isHeader(Last))
      break;
    Arrival = E.G.firstEdge(Last);
    Last = E.G.target(Arrival);
  }
  set(SideFeature::RunSize, magnitude(Run.Size));
  set(SideFeature::RunStores, magnitude(Run.Stores));
  set(SideFeature::RunCall, Run.Call);
  set(SideFeature::RunCalleeSize, magnitude(Run.LargestCallee));
  set(SideFeature::RunEnd, runEnd(Last, Arrival, Tested));
  set(SideFeature::UseOfLeft, findUse(E.CFG.block(To), Tested));

  auto *Return = dyn_cast<ReturnInst>(E.CFG.block(Last).getTerminator());
  if (const Value *Result = Return ? Return->getReturnValue() : nullptr)
    set(SideFeature::Returned,
        1 + constantKind(valueFrom(Result, E.CFG.block(E.G.source(Arrival)))));
}

Contents BranchEvidence::Side::region(unsigned Way) const {
  const BlockFacts &Start = E.Blocks[E.G.target(Way)];
  return Start.Predecessors == 1 && !E.Loops.isBackEdge(Way) ? Start.Region
                                                             : Contents();
}

/// The part of \p Cost that is spent before the two sides join.
unsigned BranchEvidence::Side::detour(unsigned Way,
                                      unsigned BlockFacts::*Cost) const {
  if (E.Loops.isBackEdge(Way))
    return 0;
  unsigned Join = E.Blocks[From].Join, All = E.Blocks[E.G.target(Way)].*Cost;
  return Join == None ? All : All - std::min(All, E.Blocks[Join].*Cost);
}

void BranchEvidence::Side::describeRegion() {
  Contents Region = region(Edge);
  set(SideFeature::RegionSize, magnitude(Region.Size));
  set(SideFeature::RegionShare, share(Region.Size, region(OtherEdge).Size));
  set(SideFeature::RegionCalls, magnitude(Region.Calls));
  set(SideFeature::RegionCall, Region.Call);
  set(SideFeature::RegionLoops, magnitude(Region.Loops));
  set(SideFeature::RegionErrors, magnitude(Region.Errors));
  set(SideFeature::RegionStores, magnitude(Region.Stores));
  set(SideFeature::RegionReturns, Region.Returns != 0);

  unsigned Detour = detour(Edge, &BlockFacts::Shortest);
  set(SideFeature::DetourSize, magnitude(Detour));
  set(SideFeature::DetourShare,
      share(Detour, detour(OtherEdge, &BlockFacts::Shortest)));
  set(SideFeature::DetourCalls,
      magnitude(detour(Edge, &BlockFacts::FewestCalls)));

  const BlockFacts &Here = E.Blocks[To];
  const BlockFacts &There = E.Blocks[E.G.target(OtherEdge)];
  set(SideFeature::ShortestRest, magnitude(Here.Shortest));
  set(SideFeature::ShortestShare, share(Here.Shortest, There.Shortest));
  set(SideFeature::LongestShare, share(Here.Longest, There.Longest));
  set(SideFeature::FewestCallsShare,
      share(Here.FewestCalls, There.FewestCalls));
}

const BranchInst &BranchEvidence::branch(unsigned Node) const {
  return *cast<BranchInst>(CFG.block(Node).getTerminator());
}

std::optional<double> BranchEvidence::settle(unsigned Node) const {
  constexpr double Rare = DoomedOdds / (1 + DoomedOdds);
  unsigned True = G.firstEdge(Node), False = True + 1;
  if (!Loops.isReachable(Node) || G.target(True) == G.target(False))
    return 0.5;
  if (auto *Fixed = dyn_cast<ConstantInt>(branch(Node).getCondition()))
    return Fixed->isZero() ? Rare : 1 - Rare;
  // A counted loop's only exit may be doomed, as when exit(0) follows it. But
  // if the loop has other exits, a doomed one is a bounds check.
  bool OneDoomed = isDoomed(True) != isDoomed(False);
  std::optional<double> Trips = countTrips(Node, CFG);
  if (Trips && (!OneDoomed || Blocks[Loops.loopOf(Node)].LoopExits == 1)) {
    // A bound beyond this is a guard against overflow, and is never reached.
    constexpr double MaxTrips = 1 << 24;
    double Leave = std::min(1 / std::min(*Trips, MaxTrips), 1 - Rare);
    return Loops.isExit(True) ? Leave : 1 - Leave;
  }
  if (OneDoomed)
    return isDoomed(True) ? Rare : 1 - Rare;
  return std::nullopt;
}

BranchFeatures BranchEvidence::describe(unsigned Node) const {
  BranchFeatures Features;
  const Value *Tested = describeCondition(branch(Node), CFG, Program, Features);
  describeContext(Node, Tested, CFG, Blocks, Program, Features);

  const BlockFacts &Here = Blocks[Node];
  if (unsigned Loop = Loops.loopOf(Node); Loop != None) {
    Features.set(BranchFeature::LoopDepth, Loops.depth(Node));
    Features.set(BranchFeature::LoopSize, magnitude(Loops.size(Loop)));
    Features.set(BranchFeature::LoopExits, magnitude(Blocks[Loop].LoopExits));
    Features.set(BranchFeature::InHeader, Loop == Node);
  }
  Features.set(BranchFeature::TestedBefore,
               Here.Dominator != None &&
                   tests(CFG.block(Here.Dominator), Tested));
  Features.set(BranchFeature::DominatorDepth, magnitude(Here.DominatorDepth));
  Features.set(BranchFeature::OwnSize, magnitude(Here.Own.Size));
  Features.set(BranchFeature::OwnCall, Here.Own.Call);
  Features.set(BranchFeature::OwnPredecessors, magnitude(Here.Predecessors));
  Features.set(BranchFeature::FunctionSize, magnitude(G.numNodes()));

  for (unsigned Index : {0, 1}) {
    Side Way(*this, Node, Index, Features);
    Way.describeEdge();
    Way.describeRun(Tested);
    Way.describeRegion();
  }
  return Features;
}
