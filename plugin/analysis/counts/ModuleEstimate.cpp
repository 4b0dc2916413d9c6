//===- ModuleEstimate.cpp - A flow and an entry count for all -------------===//

#include "plugin/analysis/counts/ModuleEstimate.h"
#include "plugin/flow/CallFlow.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProf.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// With no profile, the calls that a function gets from outside the module. It
/// is large so that rare paths do not round to a count of zero.
static constexpr double RootCount = 1000;

namespace {

/// A node for each function, and then one for each type of indirect call.
struct CallRates {
  Graph Calls;
  std::vector<double> Rate;
};

} // namespace

static CallRates findCalls(ArrayRef<FunctionEstimate> Estimates) {
  DenseMap<const Value *, unsigned> NodeOf;
  MapVector<const FunctionType *, SmallVector<unsigned>> Targets;
  for (auto [Node, E] : enumerate(Estimates)) {
    const Function &F = E.CFG.function();
    NodeOf[&F] = Node;
    if (F.hasAddressTaken())
      Targets[F.getFunctionType()].push_back(Node);
  }
  auto CalleeOf = [&](const CallBase &Call) -> unsigned {
    if (Call.isIndirectCall()) {
      auto *It = Targets.find(Call.getFunctionType());
      return It == Targets.end() ? None
                                 : Estimates.size() + (It - Targets.begin());
    }
    auto It =
        NodeOf.find(Call.getCalledOperand()->stripPointerCastsAndAliases());
    return It == NodeOf.end() ? None : It->second;
  };

  CallRates Result;
  for (const FunctionEstimate &E : Estimates) {
    SmallVector<unsigned> Callees;
    for (unsigned Node : E.CFG.loops().order()) {
      for (const Instruction &I : E.CFG.block(Node)) {
        const auto *Call = dyn_cast<CallBase>(&I);
        if (unsigned Callee = Call ? CalleeOf(*Call) : None; Callee != None) {
          Callees.push_back(Callee);
          Result.Rate.push_back(E.PerCall.Node[Node]);
        }
      }
    }
    Result.Calls.addNode(Callees);
  }
  for (const auto &[Type, Nodes] : Targets) {
    Result.Calls.addNode(Nodes);
    Result.Rate.resize(Result.Calls.numEdges(), 1.0 / Nodes.size());
  }
  return Result;
}

/// The library may call a function whose address is taken, as qsort() does.
static bool hasUnseenCallers(const Function &F) {
  return !F.hasLocalLinkage() || F.hasAddressTaken();
}

static void countWithoutProfile(MutableArrayRef<FunctionEstimate> Estimates) {
  auto [Calls, Rate] = findCalls(Estimates);
  std::vector<double> FromOutside(Calls.numNodes());
  for (auto [Node, E] : enumerate(Estimates)) {
    const Function &F = E.CFG.function();
    if (hasUnseenCallers(F) && !F.hasAvailableExternallyLinkage())
      FromOutside[Node] = RootCount;
  }
  std::vector<double> Entries = countEntries(Calls, Rate, FromOutside);
  for (auto [Node, E] : enumerate(Estimates))
    E.Entry = Entries[Node];
}

static void countUnsampled(MutableArrayRef<FunctionEstimate> Estimates) {
  auto [Calls, Rate] = findCalls(Estimates);

  // The callees of a function with an unknown count are unknown too, unless the
  // profile gives them a count.
  std::vector<bool> Unknown(Estimates.size());
  SmallVector<unsigned> Work;
  auto Spread = [&](unsigned Node) {
    if (Node < Estimates.size() && !Estimates[Node].Entry && !Unknown[Node]) {
      Unknown[Node] = true;
      Work.push_back(Node);
    }
  };
  for (auto [Node, E] : enumerate(Estimates))
    if (hasUnseenCallers(E.CFG.function()))
      Spread(Node);
  while (!Work.empty())
    for_each(Calls.successors(Work.pop_back_val()), Spread);

  // Propagate nothing into a function that has samples, or through an indirect
  // call, since the profile already accounts for both.
  std::vector<double> Known(Calls.numNodes());
  for (auto [Node, E] : enumerate(Estimates))
    Known[Node] = E.Entry.value_or(0);
  for (unsigned Edge : Calls.edges())
    if (Calls.target(Edge) >= Estimates.size() ||
        Estimates[Calls.target(Edge)].Sampled)
      Rate[Edge] = 0;

  std::vector<double> Entries = countEntries(Calls, Rate, Known);
  for (auto [Node, E] : enumerate(Estimates))
    if (!Unknown[Node])
      E.Entry = Entries[Node];
}

std::vector<FunctionEstimate> linktune::estimateModule(Module &M,
                                                       EstimateOptions Opts) {
  FunctionEstimator Estimator(M, Opts);
  std::vector<FunctionEstimate> Estimates;
  for (Function &F : M)
    if (!F.isDeclaration())
      Estimates.push_back(Estimator.estimate(F));

  bool HasProfile = M.getProfileSummary(/*IsCS=*/false) ||
                    any_of(Estimates, [](auto &E) { return E.Sampled; });
  if (HasProfile && Opts.Kind != EstimateOptions::Model::Uniform)
    countUnsampled(Estimates);
  else
    countWithoutProfile(Estimates);
  return Estimates;
}

ProfileSummary linktune::summarise(ArrayRef<FunctionEstimate> Estimates) {
  // Build the kind of summary that samples have, because LLVM then reads a
  // call's count from the call's own weight.
  SampleProfileSummaryBuilder Builder(ProfileSummaryBuilder::DefaultCutoffs);
  for (const FunctionEstimate &E : Estimates) {
    if (!E.Entry || E.CFG.function().hasAvailableExternallyLinkage())
      continue;
    sampleprof::FunctionSamples Counts;
    Counts.addHeadSamples(std::llround(*E.Entry));
    for (unsigned Node : E.CFG.loops().order())
      Counts.addBodySamples(
          Node, 0,
          std::llround(
              std::min(*E.Entry * E.PerCall.Node[Node], MaxEntryCount)));
    Builder.addRecord(Counts);
  }
  return *Builder.getSummary();
}
