//===- WriteCounts.cpp - Puts counts into the IR --------------------------===//

#include "plugin/passes/WriteCounts.h"
#include "plugin/Compat.h"
#include "plugin/analysis/BranchOdds.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// LLVM adds weights up in 32 bits.
static constexpr double MaxWeight = 1 << 30;
/// A branch's weights should add up to at least this, so that rounding them
/// changes its probabilities little.
static constexpr double MinBranchWeight = 128;

static void setWeightScale(Function &F, WeightScale Scale) {
  auto Number = [&](double X) {
    return ConstantAsMetadata::get(ConstantFP::get(F.getContext(), APFloat(X)));
  };
  F.setMetadata(FlowKind,
                MDNode::get(F.getContext(),
                            {Number(Scale.Entry), Number(Scale.PerCount)}));
}

void linktune::clearWeightScale(Function &F) {
  F.setMetadata(FlowKind, nullptr);
}

/// Whether the flow out of \p Node is written as branch weights. An invoke that
/// practically never unwinds has a single weight instead, which is the count of
/// the call.
static bool takesWeights(const ControlFlow &CFG, const Flow &PerCall,
                         unsigned Node) {
  const Graph &G = CFG.graph();
  const Instruction *Terminator = CFG.block(Node).getTerminator();
  if (isa<InvokeInst>(Terminator))
    return PerCall.Edge[G.firstEdge(Node) + 1] >
           PerCall.Node[Node] * NegligibleUnwinding;
  return G.successors(Node).size() > 1 &&
         isa<BranchInst, SwitchInst, IndirectBrInst, CallBrInst>(Terminator);
}

/// Chooses the factor from counts to weights. It is the power of two nearest to
/// 1 that brings the lightest branch up to MinBranchWeight, as far as that is
/// possible without taking the heaviest over MaxWeight.
static double chooseUnit(const ControlFlow &CFG, const Flow &PerCall,
                         double Entry) {
  double Lightest = MaxWeight, Heaviest = Entry;
  for (unsigned Node : CFG.graph().nodes()) {
    double Count = PerCall.Node[Node] * Entry;
    Heaviest = std::max(Heaviest, Count);
    if (Count > 0 && takesWeights(CFG, PerCall, Node))
      Lightest = std::min(Lightest, Count);
  }
  double Wanted = std::max(1.0, 2 * MinBranchWeight / Lightest);
  return std::ldexp(1, std::ilogb(std::min(Wanted, MaxWeight / Heaviest)));
}

static void writeBranch(const ControlFlow &CFG, const Flow &PerCall,
                        unsigned Node, double EntryWeight) {
  Instruction &Terminator = *CFG.block(Node).getTerminator();
  SmallVector<uint32_t, 2> Weights;
  // A weight of zero would mean that the edge is impossible, which an estimate
  // cannot know.
  for (unsigned Edge : CFG.graph().edges(Node))
    Weights.push_back(std::max(1.0, PerCall.Edge[Edge] * EntryWeight + 0.5));
  setBranchWeights(Terminator, Weights, hasBranchWeightOrigin(Terminator));
}

/// Keeps the list of functions to import, which shares the count's metadata.
static void setEntryCount(Function &F, double Count) {
  compat::setEntryCount(F, std::llround(Count), F.getImportGUIDs());
}

static uint32_t toWeight(double Count) {
  return std::min<double>(Count + 0.5, UINT32_MAX);
}

static void setCallCounts(BasicBlock &BB, std::optional<double> Count) {
  for (Instruction &I : make_filter_range(BB, isCountedCall)) {
    if (Count)
      setBranchWeights(I, {toWeight(*Count)}, /*IsExpected=*/false);
    else
      I.setMetadata(LLVMContext::MD_prof, nullptr);
  }
}

void linktune::spreadCounts(Function &F) {
  if (F.isDeclaration() || !weightScale(F))
    return;
  ControlFlow CFG(F);
  writeCounts(CFG, flowOfWeights(CFG),
              entryCount(F) ? std::optional(exactEntryCount(F)) : std::nullopt);
}

void linktune::writeSamples(const ControlFlow &CFG, const Flow &Counts) {
  const Graph &G = CFG.graph();
  setEntryCount(CFG.function(), Counts.Node[0]);
  for (unsigned Node : G.nodes()) {
    Instruction &Terminator = *CFG.block(Node).getTerminator();
    setCallCounts(CFG.block(Node), Counts.Node[Node]);
    if (isa<InvokeInst>(Terminator) || !takesWeights(CFG, Counts, Node))
      continue;
    SmallVector<uint32_t, 2> Weights;
    for (unsigned Edge : G.edges(Node))
      Weights.push_back(toWeight(Counts.Edge[Edge]));
    if (any_of(Weights, [](uint32_t Weight) { return Weight != 0; }))
      setBranchWeights(Terminator, Weights, /*IsExpected=*/false);
    else
      Terminator.setMetadata(LLVMContext::MD_prof, nullptr);
  }
}

void linktune::writeCounts(const ControlFlow &CFG, const Flow &PerCall,
                           std::optional<double> Entry) {
  Function &F = CFG.function();
  if (Entry)
    setEntryCount(F, *Entry);
  else if (F.getEntryCount())
    F.setMetadata(LLVMContext::MD_prof, nullptr);

  // A function that never runs still needs branch probabilities.
  double Calls = std::max(Entry.value_or(1), 1.0 / 1024);
  double Unit = chooseUnit(CFG, PerCall, Calls);
  setWeightScale(F, {Calls * Unit, Unit});

  for (unsigned Node : CFG.graph().nodes()) {
    setCallCounts(CFG.block(Node),
                  Entry ? std::optional(PerCall.Node[Node] * *Entry)
                        : std::nullopt);
    if (takesWeights(CFG, PerCall, Node))
      writeBranch(CFG, PerCall, Node, Calls * Unit);
  }
}

void linktune::setAppliedProfile(Function &F, StringRef Digest) {
  F.addFnAttr(ProfileAttribute, Digest);
}

void linktune::setEstimated(Instruction &I, bool Estimated) {
  I.setMetadata(EstimatedKind,
                Estimated ? MDNode::get(I.getContext(), {}) : nullptr);
}

void linktune::setHint(Instruction &Terminator, MDNode *Weights) {
  Terminator.setMetadata(HintKind, Weights);
}
