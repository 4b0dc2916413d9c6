//===- TimerCounts.cpp - Execution counts from a timer's samples ----------===//
//
// Turns timer samples into edge counts, in the form that look-ahead produces.
// Samples measure time, so a block with one slow load may have a hundred times
// the samples of a neighbour that runs just as often. The steps are:
//
//   1. Decode each sampled function into a graph (HitFunctions.h).
//   2. Find its callers in the call chains (CallChains.h).
//   3. Estimate each instruction's cost (TimeModel.cpp).
//   4. Fit a conserved flow to the samples (plugin/flow/SampleFit.h).
//   5. Scale and round that flow, and write it as Edges, in this file.
//
// The cost is near-linear in the size of the sampled functions. See
// docs/internals/timer.md.
//
//===----------------------------------------------------------------------===//

#include "tools/import/TimerCounts.h"
#include "tools/import/TimeModel.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// The scale of the counts. It must be large enough that the fit's fractions
/// survive rounding. But the link also treats larger counts as stronger
/// evidence. At this scale, its static prediction weighs about as much as one
/// timer sample at each branch of a short recording, and less in a long one.
static constexpr double InstructionsPerSample = 100;

namespace {

/// A successor of a block, and its share of the block's count.
using Way = std::pair<CodeAddress, double>;

class EdgeWriter {
public:
  EdgeWriter(const HitFunctions &Functions, const CallChains &Chains,
             ArrayRef<Flow> Fits)
      : Functions(Functions), Chains(Chains), Fits(Fits) {}

  void addFunction(const HitFunction &F, const Flow &Fitted);
  std::vector<Edge> finish() &&;

private:
  void add(const Block &From, double Count, ArrayRef<Way> Ways);
  SmallVector<Way> waysOfCall(const HitFunction &F, const MachineInstruction &I,
                              double Count) const;

  const HitFunctions &Functions;
  const CallChains &Chains;
  ArrayRef<Flow> Fits;
  std::vector<Edge> Edges;
};

} // namespace

static uint64_t toCount(double Fitted) {
  return std::llround(Fitted * InstructionsPerSample);
}

/// Rounds so that the edges add up to the block's own count.
void EdgeWriter::add(const Block &From, double Count, ArrayRef<Way> Ways) {
  double Sum = 0;
  uint64_t Given = 0;
  for (auto [To, Share] : Ways) {
    Sum += Share;
    uint64_t Due = toCount(Count * Sum);
    if (Due > Given)
      Edges.push_back({From, To, Due - std::exchange(Given, Due)});
  }
}

/// The targets of the call \p I. Calls that no known target accounts for go to
/// address zero, which is in no file.
SmallVector<Way> EdgeWriter::waysOfCall(const HitFunction &F,
                                        const MachineInstruction &I,
                                        double Count) const {
  auto Known = Chains.Through.find(F.File->fromLinkTime(I.Address));
  if (I.Target || Known == Chains.Through.end())
    return {{I.Target ? F.File->fromLinkTime(I.Target) : 0, 1}};
  SmallVector<Way> Ways;
  double Explained = 0;
  for (auto [Target, Seen] : Known->second) {
    double Calls = Fits[Target].Node[0] * Seen / Chains.Into[Target];
    Ways.push_back({Functions.all()[Target].Entry, Calls});
    Explained += Calls;
  }
  double All = std::max(Explained, Count);
  Ways.push_back({0, All - Explained});
  for (double &Share : make_second_range(Ways))
    Share /= All;
  return Ways;
}

/// Divides \p Share among the successors of \p Node, looking through nodes that
/// have no code.
static void findWays(const HitFunction &F, const Flow &Fitted, unsigned Node,
                     double Share, SmallVectorImpl<Way> &Ways) {
  if (Fitted.Node[Node] <= 0)
    return;
  double Each = Share / Fitted.Node[Node];
  uint64_t TailCallee = F.Code.node(Node).TailCallee;
  Ways.push_back({TailCallee ? F.File->fromLinkTime(TailCallee) : 0,
                  Each * Fitted.Exit[Node]});
  for (unsigned Edge : F.Code.graph().edges(Node)) {
    unsigned To = F.Code.graph().target(Edge);
    if (ArrayRef<MachineInstruction> Code = F.Code.node(To).Code; Code.empty())
      findWays(F, Fitted, To, Each * Fitted.Edge[Edge], Ways);
    else
      Ways.push_back(
          {F.File->fromLinkTime(Code[0].Address), Each * Fitted.Edge[Edge]});
  }
}

static Transfer transferOf(const MachineInstruction &I) {
  switch (I.Is) {
  case MachineInstruction::Call:
    return Transfer::Call;
  case MachineInstruction::ConditionalJump:
    return Transfer::Conditional;
  case MachineInstruction::Jump:
    return I.Target ? Transfer::Direct : Transfer::Indirect;
  case MachineInstruction::Return:
  case MachineInstruction::Trap:
    return Transfer::Return;
  default:
    return Transfer::Direct;
  }
}

void EdgeWriter::addFunction(const HitFunction &F, const Flow &Fitted) {
  for (unsigned Node : F.Code.graph().nodes()) {
    ArrayRef<MachineInstruction> Code = F.Code.node(Node).Code;
    double Count = Fitted.Node[Node];
    if (Code.empty() || !toCount(Count))
      continue;
    uint64_t Begin = Code[0].Address;
    for (const MachineInstruction &I : Code) {
      SmallVector<Way> Ways;
      if (I.Is == MachineInstruction::Call)
        Ways = waysOfCall(F, I, Count);
      else if (&I == &Code.back())
        findWays(F, Fitted, Node, 1, Ways);
      else
        continue;
      add({F.File->fromLinkTime(Begin), uint16_t(I.Address - Begin),
           uint16_t(I.end() - Begin), transferOf(I)},
          Count, Ways);
      Begin = I.end();
    }
  }
}

std::vector<Edge> EdgeWriter::finish() && {
  // The conversion counts a function's entries from the edges into it. So add
  // an edge from outside for any entries that the known calls do not explain.
  std::vector<uint64_t> Called(Fits.size());
  for (const Edge &E : Edges)
    if (unsigned Callee = Functions.startingAt(E.To);
        Callee != None && (E.From.Exit == Transfer::Call ||
                           Functions.holding(E.From.Begin) != Callee))
      Called[Callee] += E.Count;
  for (auto [F, Own, Calls] : zip(Functions.all(), Fits, Called))
    if (uint64_t Entries = toCount(Own.Edge[0]); Entries > Calls)
      Edges.push_back({{0, 0, 1, Transfer::Call}, F.Entry, Entries - Calls});
  sort(Edges, [](const Edge &A, const Edge &B) {
    return std::tie(A.From.Begin, A.To) < std::tie(B.From.Begin, B.To);
  });
  return std::move(Edges);
}

Expected<std::vector<Edge>> linktune::countFromTimer(Samples &Seen) {
  Expected<HitFunctions> Functions = HitFunctions::find(Seen);
  if (!Functions)
    return Functions.takeError();
  CallChains Chains = findCallChains(*Functions, Seen);
  std::vector<SampledFunction> Models;
  for (const HitFunction &F : Functions->all())
    Models.push_back(modelTime(F, *Functions, Seen, Chains));
  std::vector<Flow> Fitted = fitSamples(Models);

  EdgeWriter Writer(*Functions, Chains, Fitted);
  for (auto [F, Own] : zip(Functions->all(), Fitted))
    Writer.addFunction(F, Own);
  return std::move(Writer).finish();
}
