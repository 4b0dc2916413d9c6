//===- TimeModel.cpp - Where a timer's samples should fall ----------------===//
//
// The fit (plugin/flow/SampleFit.h) needs to know how many samples each piece
// of code should get each time that it runs. This file estimates that from the
// instructions, and gives each branch a prior from the code's layout.
//
// An interrupt waits for the oldest instruction to finish, and then reports the
// next one. So the samples at an instruction measure the cost of the one before
// it:
//
//   mov (%rdi,%rax,8), %rcx     may miss the cache
//   add %rcx, %rdx              gets the samples for that miss
//
// That skid does not distort a count, since the reported instruction does run.
// The model gives the `add` the cost of the load, and marks it as one that may
// stall, so that the fit trusts its samples less. Other instructions are taken
// three at a time. Each such group, with its expected cost and its samples, is
// one "reading".
//
// The cost is linear in the number of instructions.
//
//===----------------------------------------------------------------------===//

#include "tools/import/TimeModel.h"

using namespace llvm;
using namespace linktune;

// The costs were first measured as samples per execution in the benchmark's
// programs, on an AMD EPYC, and then tuned for overlap with exact counts.

/// The cost at a block's first instruction when it is reached by a direct jump,
/// and when it is reached by a call or through a jump table.
static constexpr double AfterJump = 1.1, AfterCall = 2;
/// A guess at the cost of a function of the program that has no samples.
static constexpr double UnseenCallee = 20;
/// Instructions retire in groups, so neighbours' samples are taken together.
static constexpr unsigned InstructionsPerReading = 3;

namespace {
struct Cost {
  double Mean;
  bool MayStall = false;
};
} // namespace

/// A load is slow if its base register has not been used lately, and slowest if
/// its address was only just computed. The stack, globals and recently used
/// pointers are assumed to hit the cache.
static Cost costOfLoad(const MachineInstruction &I,
                       ArrayRef<MachineInstruction> Before) {
  constexpr Cost Cached = {0.8}, New = {1.1, true}, Dependent = {2.3, true};
  constexpr size_t Window = 12;
  if (I.IsIndexed)
    return Dependent;
  if (I.Pointer == MachineInstruction::NoRegister)
    return Cached;
  for (const MachineInstruction &Earlier : reverse(Before.take_back(Window))) {
    if (Earlier.Result == I.Pointer)
      return Dependent;
    if (Earlier.Pointer == I.Pointer)
      return Cached;
  }
  return New;
}

/// The cost of the last instruction of \p Code, which runs straight.
static Cost costAfter(ArrayRef<MachineInstruction> Code) {
  switch (Code.back().Is) {
  case MachineInstruction::Divide:
    return {5, true};
  case MachineInstruction::Load:
    return costOfLoad(Code.back(), Code.drop_back());
  case MachineInstruction::Call:
    return {1};
  case MachineInstruction::Store:
    return {0.8};
  case MachineInstruction::Move:
  case MachineInstruction::ConditionalJump:
  case MachineInstruction::Padding:
    return {0.35};
  default:
    return {0.65};
  }
}

/// The log-odds of \p Edge before any sample is seen. The compiler laid the
/// code out by its own predictions, so backward branches are likely to be
/// taken, forward ones less so, and blocks that never return are rare.
static double priorOf(const CodeGraph &F, unsigned Edge) {
  constexpr double Rare = -4, Forward = -0.5, Backward = 0.5;
  const Graph &G = F.graph();
  unsigned From = G.source(Edge), To = G.target(Edge);
  bool IsFirst = Edge == G.firstEdge(From);
  if (!From)
    return IsFirst ? 0 : 2 * Rare;
  ArrayRef<MachineInstruction> Source = F.node(From).Code,
                               Target = F.node(To).Code;
  bool NeverReturns = !Target.empty() && G.successors(To).empty() &&
                      Target.back().Is != MachineInstruction::Return &&
                      Target.back().Is != MachineInstruction::Jump;
  if (NeverReturns)
    return Rare;
  if (Source.empty() || !IsFirst)
    return 0;
  return !Target.empty() && To <= From ? Backward : Forward;
}

/// For each node, the cost at its first instruction, averaged over its incoming
/// edges.
static std::vector<double> costsOfArriving(const CodeGraph &F) {
  const Graph &G = F.graph();
  std::vector<double> Sum(G.numNodes()), Ways(G.numNodes());
  for (unsigned Edge : G.edges()) {
    unsigned To = G.target(Edge);
    ArrayRef<MachineInstruction> Source = F.node(G.source(Edge)).Code;
    bool FallsIn = !Source.empty() && Source.back().fallsThrough() &&
                   Source.end() == F.node(To).Code.begin();
    Sum[To] += FallsIn          ? costAfter(Source).Mean
               : Source.empty() ? AfterCall
                                : AfterJump;
    ++Ways[To];
  }
  for (auto [Cost, Count] : zip(Sum, Ways))
    Cost /= std::max(Count, 1.0);
  return Sum;
}

/// Adds the readings of one block. An instruction that may follow a stall gets
/// its own reading, so that its samples do not distort those of its neighbours.
static void addReadings(SampledFunction &Model, const HitFunction &F,
                        unsigned Node, double Arriving, const Samples &Seen) {
  ArrayRef<MachineInstruction> Code = F.Code.node(Node).Code;
  size_t Shared = 0, Plain = 0;
  for (auto [Index, I] : enumerate(Code)) {
    Cost Own = Index ? costAfter(Code.take_front(Index)) : Cost{Arriving};
    auto Hit = Seen.Hits.find(F.File->fromLinkTime(I.Address));
    double Samples = Hit == Seen.Hits.end() ? 0 : Hit->second;
    if (Own.MayStall) {
      Model.Readings.push_back({Node, Own.Mean, Samples, /*MayStall=*/true});
      continue;
    }
    if (Plain++ % InstructionsPerReading == 0) {
      Shared = Model.Readings.size();
      Model.Readings.push_back({Node, 0, 0});
    }
    Model.Readings[Shared].Cost += Own.Mean;
    Model.Readings[Shared].Samples += Samples;
  }
}

SampledFunction linktune::modelTime(const HitFunction &F,
                                    const HitFunctions &Functions,
                                    const Samples &Seen,
                                    const CallChains &Chains) {
  SampledFunction Model;
  Model.G = F.Code.graph();
  Model.Chains = Chains.Into[&F - Functions.all().data()];
  for (unsigned Edge : Model.G.edges())
    Model.Prior.push_back(priorOf(F.Code, Edge));

  // Returns the callee's number, if it has one.
  auto AddCall = [&](unsigned Node, uint64_t Target) {
    CodeAddress Address = F.File->fromLinkTime(Target);
    if (!Target || F.File->isStub(Address))
      return None;
    unsigned Callee = Functions.startingAt(Address);
    if (Callee != None)
      Model.Calls.push_back({Node, Callee});
    else
      Model.Readings.push_back({Node, UnseenCallee, 0});
    return Callee;
  };
  std::vector<double> Arriving = costsOfArriving(F.Code);
  for (unsigned Node : Model.G.nodes()) {
    addReadings(Model, F, Node, Arriving[Node], Seen);
    for (const MachineInstruction &I : F.Code.node(Node).Code) {
      if (I.Is != MachineInstruction::Call)
        continue;
      unsigned Callee = AddCall(Node, I.Target);
      auto Through = Chains.Through.find(F.File->fromLinkTime(I.Address));
      if (Through != Chains.Through.end())
        Model.Sites.push_back({Node, I.Target != 0, Through->second});
      else if (Callee != None && Chains.Into[Callee])
        Model.Sites.push_back({Node, /*IsDirect=*/true, {{Callee, 0}}});
    }
    AddCall(Node, F.Code.node(Node).TailCallee);
  }
  return Model;
}
