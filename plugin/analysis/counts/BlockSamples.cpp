//===- BlockSamples.cpp - From the counts of lines to a flow --------------===//

#include "plugin/analysis/counts/BlockSamples.h"
#include "plugin/flow/Inference.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace linktune;

/// Whether \p I is sure to become machine code of its own. A branch may be
/// folded into its test or become a fall-through, and its line's count then
/// belongs to other blocks.
static bool makesCode(const Instruction &I) {
  return !isa<PHINode, BranchInst, AssumeInst>(I) &&
         !I.isLifetimeStartOrEnd() && !I.isDebugOrPseudoInst();
}

/// Whether \p Loc is on the line of the function's opening brace, whose count
/// may be that of the prologue. IR has no prologue yet. Much of the code that
/// the compiler adds to a coroutine is on that line too.
static bool sharesWithPrologue(const DILocation &Loc) {
  return !Loc.getInlinedAt() && !Loc.getBaseDiscriminator() &&
         Loc.getLine() == Loc.getScope()->getSubprogram()->getScopeLine();
}

/// Whether \p Node only increments a loop's counters after its test. Loop
/// rotation moves such code above the test, so in the recorded program it ran
/// once more for each exit.
static bool onlySteps(const ControlFlow &CFG, unsigned Node) {
  const Graph &G = CFG.graph();
  const BasicBlock &BB = CFG.block(Node);
  if (G.successors(Node).size() != 1 ||
      !CFG.loops().isBackEdge(G.firstEdge(Node)) ||
      any_of(BB, [](const Instruction &I) { return I.mayReadOrWriteMemory(); }))
    return false;
  const BasicBlock *Test = BB.getSinglePredecessor();
  return Test && any_of(G.edges(CFG.node(Test)), [&](unsigned Edge) {
           return CFG.loops().isExit(Edge);
         });
}

Flow linktune::inferCounts(const ControlFlow &CFG, LineSamples &Samples) {
  const Graph &G = CFG.graph();
  std::vector<SharedCount> Lines;
  std::vector<unsigned> Factors;
  std::vector<bool> HasSamples(G.numNodes());
  DenseMap<LineSamples::Identity, unsigned> Numbers;
  for (unsigned Node : CFG.loops().order()) {
    if (onlySteps(CFG, Node))
      continue;
    for (const Instruction &I : make_filter_range(CFG.block(Node), makesCode)) {
      const DILocation *Loc = I.getDebugLoc();
      auto Line = Samples.at(CFG.function(), Loc);
      // The recorded program may have merged other code of the line as well.
      if (!Line || Loc->getBaseDiscriminator() == MergedBase)
        continue;
      auto [It, IsNew] = Numbers.try_emplace(Line->Id, Lines.size());
      if (IsNew)
        Lines.push_back({Line->Count, {sharesWithPrologue(*Loc) ? 0 : Node}});
      Factors.resize(Lines.size(), 1);
      Factors[It->second] =
          std::max(Factors[It->second], Loc->getDuplicationFactor());
      if (Lines[It->second].Nodes.back() != Node)
        Lines[It->second].Nodes.push_back(Node);
    }
  }

  for (auto [Line, Factor] : zip(Lines, Factors)) {
    if (Line.Count == 0 || Line.Nodes.size() != 1)
      continue;
    HasSamples[Line.Nodes.front()] = true;
    // An unrolled loop runs its lines several times in one block.
    Line.Count /= Factor;
  }

  // Without samples, a block that ends in `unreachable` must be marked
  // unlikely, or the solver would send any surplus flow there at no cost.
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
