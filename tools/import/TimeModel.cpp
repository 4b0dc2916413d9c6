//===- TimeModel.cpp - Where a timer's samples should fall ----------------===//
//
// An interrupt waits for the oldest instruction to finish, and then reports the
// next. That skid does no harm to a count, since the instruction reported does
// run. But it means that the samples at an instruction are the cost of the one
// before it.
//
//===----------------------------------------------------------------------===//

#include "tools/import/TimeModel.h"

using namespace llvm;
using namespace linktune;

// Costs are the mean samples for each execution in the benchmark's programs, on
// an AMD EPYC.

/// The cost of having come by a direct jump, and by a call or a jump table.
static constexpr double AfterJump = 0.8, AfterCall = 1.5;
/// A guess at the cost of a function of the program that has no samples.
static constexpr double UnseenCallee = 20;
/// Instructions retire in groups, so neighbours' samples are taken together.
static constexpr unsigned InstructionsPerReading = 3;

static double costAfter(const MachineInstruction &I) {
  switch (I.Is) {
  case MachineInstruction::Divide:
    return 5;
  case MachineInstruction::Load:
    return 2.1;
  case MachineInstruction::Store:
  case MachineInstruction::Stack:
  case MachineInstruction::Call:
    return 1;
  case MachineInstruction::ConditionalJump:
  case MachineInstruction::Padding:
    return 0.2;
  default:
    return 0.5;
  }
}

/// The compiler has laid the code out by its own guesses.
static double priorOf(const CodeGraph &F, unsigned Edge) {
  constexpr double Rare = -4, Forward = -1, Backward = 1;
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

/// The cost that the first instruction of each node has, by the ways into it.
static std::vector<double> costsOfArriving(const CodeGraph &F) {
  const Graph &G = F.graph();
  std::vector<double> Sum(G.numNodes()), Ways(G.numNodes());
  for (unsigned Edge : G.edges()) {
    unsigned To = G.target(Edge);
    ArrayRef<MachineInstruction> Source = F.node(G.source(Edge)).Code;
    bool FallsIn = !Source.empty() && Source.back().fallsThrough() &&
                   Source.end() == F.node(To).Code.begin();
    Sum[To] += FallsIn          ? costAfter(Source.back())
               : Source.empty() ? AfterCall
                                : AfterJump;
    ++Ways[To];
  }
  for (auto [Cost, Count] : zip(Sum, Ways))
    Cost /= std::max(Count, 1.0);
  return Sum;
}

SampledFunction linktune::modelTime(const HitFunction &F,
                                    const HitFunctions &Functions,
                                    const Samples &Seen) {
  SampledFunction Model;
  Model.G = F.Code.graph();
  for (unsigned Edge : Model.G.edges())
    Model.Prior.push_back(priorOf(F.Code, Edge));

  auto AddCall = [&](unsigned Node, uint64_t Target) {
    CodeAddress Address = F.File->fromLinkTime(Target);
    if (!Target || F.File->isStub(Address))
      return;
    if (unsigned Callee = Functions.startingAt(Address); Callee != None)
      Model.Calls.push_back({Node, Callee});
    else
      Model.Readings.push_back({Node, UnseenCallee, 0});
  };
  std::vector<double> Arriving = costsOfArriving(F.Code);
  for (unsigned Node : Model.G.nodes()) {
    ArrayRef<MachineInstruction> Code = F.Code.node(Node).Code;
    for (auto [Index, I] : enumerate(Code)) {
      if (Index % InstructionsPerReading == 0)
        Model.Readings.push_back({Node, 0, 0});
      SampledFunction::Reading &R = Model.Readings.back();
      R.Cost += Index ? costAfter(Code[Index - 1]) : Arriving[Node];
      if (auto Hit = Seen.Hits.find(F.File->fromLinkTime(I.Address));
          Hit != Seen.Hits.end())
        R.Samples += Hit->second;
    }
    for (const MachineInstruction &I : Code)
      if (I.Is == MachineInstruction::Call)
        AddCall(Node, I.Target);
    AddCall(Node, F.Code.node(Node).TailCallee);
  }
  return Model;
}
