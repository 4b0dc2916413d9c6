//===- BlockSamples.cpp - From the counts of lines to a flow --------------===//

#include "plugin/analysis/counts/BlockSamples.h"
#include "plugin/flow/Inference.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace linktune;

/// Whether \p I surely makes code of its own. A branch may be folded into its
/// test or fall through, and then its line speaks of other blocks.
static bool makesCode(const Instruction &I) {
  return !isa<PHINode, BranchInst, AssumeInst>(I) &&
         !I.isLifetimeStartOrEnd() && !I.isDebugOrPseudoInst();
}

/// The prologue, which IR does not have yet, has the line of the opening brace.
/// So does much of what the compiler adds to a coroutine.
static bool sharesWithPrologue(const DILocation &Loc) {
  return !Loc.getInlinedAt() && !Loc.getBaseDiscriminator() &&
         Loc.getLine() == Loc.getScope()->getSubprogram()->getScopeLine();
}

Flow linktune::inferCounts(const ControlFlow &CFG, LineSamples &Samples) {
  const Graph &G = CFG.graph();
  std::vector<SharedCount> Lines;
  std::vector<bool> HasSamples(G.numNodes());
  DenseMap<LineSamples::Identity, unsigned> Numbers;
  for (unsigned Node : CFG.loops().order()) {
    for (const Instruction &I : make_filter_range(CFG.block(Node), makesCode)) {
      auto Line = Samples.at(CFG.function(), I.getDebugLoc());
      if (!Line)
        continue;
      auto [It, IsNew] = Numbers.try_emplace(Line->Id, Lines.size());
      if (IsNew)
        Lines.push_back(
            {Line->Count, {sharesWithPrologue(*I.getDebugLoc()) ? 0 : Node}});
      if (Lines[It->second].Nodes.back() != Node)
        Lines[It->second].Nodes.push_back(Node);
    }
  }

  for (const SharedCount &Line : Lines)
    if (Line.Count > 0 && Line.Nodes.size() == 1)
      HasSamples[Line.Nodes.front()] = true;

  // A call that never returns would be a free way out for any surplus of flow.
  std::vector<bool> Unlikely(G.numEdges());
  for (unsigned Edge : G.edges()) {
    const BasicBlock &To = CFG.block(G.target(Edge));
    Unlikely[Edge] =
        To.isEHPad() || (isa<UnreachableInst>(To.getTerminator()) &&
                         !HasSamples[G.target(Edge)]);
  }
  return inferFlow(G, CFG.loops(), Lines, Samples.calls(CFG.function()),
                   Unlikely);
}
