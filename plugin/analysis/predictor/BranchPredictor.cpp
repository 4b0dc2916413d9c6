//===- BranchPredictor.cpp - The odds of branches, from the code ----------===//

#include "plugin/analysis/predictor/BranchPredictor.h"
#include "plugin/analysis/predictor/BranchEvidence.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace linktune;

/// The odds of unwinding from a call, or of a jump out of `asm goto`.
static constexpr double UnwindOdds = 1.0 / (1 << 20), AsmJumpOdds = 1.0 / 16;
/// The odds of a case that leaves its loop against one that stays.
static constexpr double ExitOdds = 1.0 / 4;

/// Weighs the edges of a switch or a computed goto.
static void weighCases(unsigned Node, const ControlFlow &CFG,
                       MutableArrayRef<double> Weights) {
  // A target with several labels is likelier, but not in proportion.
  ArrayRef<unsigned> Targets = CFG.graph().successors(Node);
  SmallDenseMap<unsigned, unsigned, 16> Labels;
  for (unsigned Target : Targets)
    ++Labels[Target];
  for (auto [Weight, Target] : zip(Weights, Targets))
    Weight = 1 / std::sqrt(Labels[Target]);

  // A switch on a character mostly picks a few special ones out of text.
  auto *Switch = dyn_cast<SwitchInst>(CFG.block(Node).getTerminator());
  if (Switch && Switch->getCondition()->getType()->isIntegerTy(8))
    Weights.front() = Labels.size();
}

static void weighEdges(unsigned Node, const ControlFlow &CFG,
                       const BranchEvidence &Evidence,
                       MutableArrayRef<double> Weights) {
  const Instruction *End = CFG.block(Node).getTerminator();
  if (isa<BranchInst>(End)) {
    std::optional<double> Settled = Evidence.settle(Node);
    Weights[0] = Settled ? *Settled : predictFirstSide(Evidence.describe(Node));
    Weights[1] = 1 - Weights[0];
    return;
  }
  if (isa<InvokeInst>(End)) {
    bool MustThrow = cast<InvokeInst>(End)->doesNotReturn();
    Weights[MustThrow] = 1;
    Weights[!MustThrow] = UnwindOdds;
    return;
  }
  if (isa<CallBrInst>(End)) {
    std::fill(Weights.begin(), Weights.end(), AsmJumpOdds);
    Weights.front() = 1;
  } else {
    weighCases(Node, CFG, Weights);
  }
  for (auto [Weight, Edge] : zip(Weights, CFG.graph().edges(Node))) {
    if (Evidence.isDoomed(Edge))
      Weight *= BranchEvidence::DoomedOdds;
    else if (CFG.loops().isExit(Edge))
      Weight *= ExitOdds;
  }
}

Odds BranchPredictor::predict(const ControlFlow &CFG) const {
  const Graph &G = CFG.graph();
  BranchEvidence Evidence(CFG, Program);
  Odds Ways(G);
  for (unsigned Node : G.nodes()) {
    MutableArrayRef<double> Weights = MutableArrayRef(Ways.Edge).slice(
        G.firstEdge(Node), G.successors(Node).size());
    if (Weights.size() > 1)
      weighEdges(Node, CFG, Evidence, Weights);
    else if (!Weights.empty())
      Weights.front() = 1;
    double Sum = std::accumulate(Weights.begin(), Weights.end(), 0.0);
    for (double &Weight : Weights)
      Weight /= Sum;
  }
  return Ways;
}
