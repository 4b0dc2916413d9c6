//===- FunctionEstimate.cpp - A flow for one function ---------------------===//

#include "plugin/analysis/counts/FunctionEstimate.h"
#include "plugin/analysis/BranchOdds.h"
#include "plugin/analysis/Counts.h"
#include "plugin/flow/Fusion.h"
#include "plugin/flow/UniformModel.h"
#include "plugin/profile/Summary.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// A count is "measured" if the estimate moved it by no more than this share.
static constexpr double MeasuredWithin = 0.1;

FunctionEstimator::FunctionEstimator(Module &M, EstimateOptions Opts)
    : Opts(Opts), Predictor(M) {
  // A malformed summary is for linktune-summary to report.
  auto Summary = expectedToOptional(readSummary(M.getProfileSummary(false)));
  if (Summary && Summary->getKind() == ProfileSummary::PSK_Sample)
    Strength = priorStrength(Summary->getTotalCount());
}

/// Whether the weights of \p Terminator were left by the sample loader.
static bool hasSamples(const Instruction &Terminator) {
  return !hasBranchWeightOrigin(Terminator) &&
         Terminator.getMetadata(LLVMContext::MD_prof) != hint(Terminator);
}

Odds FunctionEstimator::prior(const ControlFlow &CFG,
                              bool WeightsAreSamples) const {
  const Graph &G = CFG.graph();
  Odds Ways = Predictor.predict(CFG);
  for (unsigned Node : G.nodes()) {
    const Instruction &Terminator = *CFG.block(Node).getTerminator();
    Ways.Exit[Node] = ImaginedExitOdds;
    neverUnwind(CFG, Node, Ways);
    SmallVector<uint32_t, 2> Weights;
    if (!WeightsAreSamples || !hasSamples(Terminator))
      Weights = branchWeights(Terminator);
    else
      extractBranchWeights(hint(Terminator), Weights);
    setOdds(G, Node, Weights, Ways);
  }
  return Ways;
}

static Observations observe(const ControlFlow &CFG, double Entry) {
  const Graph &G = CFG.graph();
  Observations Seen = {Entry, std::vector<double>(G.numEdges())};
  for (unsigned Node : G.nodes()) {
    const Instruction &Terminator = *CFG.block(Node).getTerminator();
    if (hasSamples(Terminator))
      copy(branchWeights(Terminator), Seen.Edge.begin() + G.firstEdge(Node));
  }
  return Seen;
}

static std::vector<bool> findMeasured(const FunctionEstimate &E,
                                      const Observations &Seen) {
  const Graph &G = E.CFG.graph();
  // Find each block's count from the samples alone. A block that branches has
  // the sum of its outgoing edges, and any other passes on what enters it.
  std::vector<double> Count(G.numNodes());
  Count[0] = Seen.Entry;
  std::vector<bool> Measured(G.numNodes());
  for (unsigned Edge : G.edges())
    Count[G.target(Edge)] += Seen.Edge[Edge];
  for (unsigned Node : E.CFG.loops().order()) {
    double Leaving = 0;
    for (unsigned Edge : G.edges(Node))
      Leaving += Seen.Edge[Edge];
    if (Leaving > 0)
      Count[Node] = Leaving;
    else if (!G.successors(Node).empty())
      Count[G.successors(Node).front()] +=
          G.successors(Node).size() == 1 ||
                  isa<InvokeInst>(E.CFG.block(Node).getTerminator())
              ? Count[Node]
              : 0;
    double Final = E.PerCall.Node[Node] * *E.Entry;
    Measured[Node] = std::abs(Final - Count[Node]) <= MeasuredWithin * Final;
  }
  return Measured;
}

FunctionEstimate FunctionEstimator::estimate(Function &F) const {
  ControlFlow CFG(F);
  Flow Empty(CFG.graph());
  FunctionEstimate E = {std::move(CFG), std::move(Empty)};
  const Graph &G = E.CFG.graph();
  const LoopForest &Loops = E.CFG.loops();
  E.Measured.resize(G.numNodes());
  if (Opts.Kind == EstimateOptions::Model::Uniform) {
    E.PerCall = estimateUniformly(G, Loops, Opts.LoopWeight);
    return E;
  }

  E.Entry = entryCount(F);
  E.Sampled = E.Entry > 0;
  if (!E.Sampled || !Strength || weightScale(F)) {
    // Any counts here are exact or already fused: only gaps are to be filled.
    E.PerCall = computeFlow(G, Loops, prior(E.CFG, false));
    for (unsigned Node : G.nodes())
      E.Measured[Node] =
          E.Sampled && !isEstimated(*E.CFG.block(Node).getTerminator());
    return E;
  }

  Observations Seen = observe(E.CFG, *E.Entry);
  Fused Result = fuse(G, Loops, prior(E.CFG, true), *Strength, Seen);
  E.PerCall = std::move(Result.PerCall);
  E.Entry = Result.Entry;
  E.Measured = findMeasured(E, Seen);
  return E;
}
