//===- BlockFacts.cpp - What each block does and leads to -----------------===//

#include "plugin/analysis/predictor/BlockFacts.h"

using namespace llvm;
using namespace linktune;

Contents &Contents::operator+=(const Contents &Other) {
  Size += Other.Size;
  Stores += Other.Stores;
  Calls += Other.Calls;
  Loops += Other.Loops;
  Returns += Other.Returns;
  Errors += Other.Errors;
  LargestCallee = std::max(LargestCallee, Other.LargestCallee);
  Call = std::max(Call, Other.Call);
  return *this;
}

static Contents contentsOf(const BasicBlock &BB, const ProgramFacts &Program) {
  Contents Result;
  for (const Instruction &I : BB) {
    if (isa<PHINode>(I))
      continue;
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      CallRole Role = Program.role(*Call);
      if (Role == CallRole::NoCall && Call->getType()->isVoidTy())
        continue; // A marker, such as the start of a lifetime.
      Result.Calls += Role != CallRole::NoCall;
      Result.Call = std::max(Result.Call, Role);
      Result.LargestCallee = std::max(Result.LargestCallee,
                                      Program.size(Call->getCalledFunction()));
    }
    ++Result.Size;
    Result.Stores += isa<StoreInst>(I);
    Result.Returns += isa<ReturnInst>(I);
  }
  return Result;
}

namespace {

class Sweeps {
public:
  Sweeps(const ControlFlow &CFG, std::vector<BlockFacts> &Facts)
      : CFG(CFG), G(CFG.graph()), Loops(CFG.loops()), Facts(Facts),
        JoinDepth(G.numNodes()) {}

  void forward();
  void backward();

private:
  template <class DepthFn>
  unsigned meet(unsigned A, unsigned B, unsigned BlockFacts::*Parent,
                DepthFn Depth) const;
  bool isDoomed(unsigned Node) const;
  void lookAhead(unsigned Node);

  const ControlFlow &CFG;
  const Graph &G;
  const LoopForest &Loops;
  std::vector<BlockFacts> &Facts;
  std::vector<unsigned> JoinDepth;
};

} // namespace

/// The nearest common ancestor of \p A and \p B, or None if it is not near.
template <class DepthFn>
unsigned Sweeps::meet(unsigned A, unsigned B, unsigned BlockFacts::*Parent,
                      DepthFn Depth) const {
  for (unsigned Steps = 48; Steps && A != None && B != None; --Steps) {
    if (A == B)
      return A;
    unsigned &Deeper = Depth(A) > Depth(B) ? A : B;
    Deeper = Facts[Deeper].*Parent;
  }
  return None;
}

void Sweeps::forward() {
  auto Depth = [&](unsigned Node) { return Facts[Node].DominatorDepth; };
  for (unsigned Node : Loops.order()) {
    if (Facts[Node].Dominator != None)
      Facts[Node].DominatorDepth = Depth(Facts[Node].Dominator) + 1;
    for (unsigned Edge : G.edges(Node)) {
      if (Loops.isExit(Edge))
        ++Facts[Loops.loopOf(Node)].LoopExits;
      if (Loops.isBackEdge(Edge))
        continue;
      BlockFacts &To = Facts[G.target(Edge)];
      unsigned Common = To.Predecessors++ ? meet(To.Dominator, Node,
                                                 &BlockFacts::Dominator, Depth)
                                          : Node;
      To.Dominator = Common == None ? 0 : Common;
    }
  }
}

bool Sweeps::isDoomed(unsigned Node) const {
  const BasicBlock &BB = CFG.block(Node);
  if (Facts[Node].Own.Call == CallRole::Rare || BB.isEHPad())
    return true;
  if (G.successors(Node).empty())
    return !isa<ReturnInst>(BB.getTerminator());
  return !Loops.isHeader(Node) && all_of(G.edges(Node), [&](unsigned Edge) {
    return !Loops.isBackEdge(Edge) && Facts[G.target(Edge)].Doomed;
  });
}

/// Finds what follows \p Node from what follows its successors.
void Sweeps::lookAhead(unsigned Node) {
  BlockFacts &Here = Facts[Node];
  auto Depth = [&](unsigned Other) { return JoinDepth[Other]; };
  bool First = true;
  for (unsigned Edge : G.edges(Node)) {
    unsigned To = G.target(Edge);
    if (Loops.isBackEdge(Edge) || Facts[To].Doomed > Here.Doomed)
      continue;
    Here.Join = First ? To : meet(Here.Join, To, &BlockFacts::Join, Depth);
    Here.Shortest = std::min(First ? None : Here.Shortest, Facts[To].Shortest);
    Here.Longest = std::max(Here.Longest, Facts[To].Longest);
    Here.FewestCalls =
        std::min(First ? None : Here.FewestCalls, Facts[To].FewestCalls);
    First = false;
  }
  Here.Shortest += Here.Own.Size;
  Here.Longest += Here.Own.Size;
  Here.FewestCalls += Here.Own.Calls;
  if (Here.Join != None)
    JoinDepth[Node] = JoinDepth[Here.Join] + 1;
}

void Sweeps::backward() {
  for (unsigned Node : reverse(Loops.order())) {
    BlockFacts &Here = Facts[Node];
    Here.Doomed = isDoomed(Node);
    lookAhead(Node);
    if (!isa<InvokeInst>(CFG.block(Node).getTerminator()))
      Here.Own.Errors = count_if(G.successors(Node),
                                 [&](unsigned To) { return Facts[To].Doomed; });
    Here.Region += Here.Own;
    if (Here.Dominator != None && !Here.Doomed)
      Facts[Here.Dominator].Region += Here.Region;
  }
}

std::vector<BlockFacts> linktune::studyBlocks(const ControlFlow &CFG,
                                              const ProgramFacts &Program) {
  std::vector<BlockFacts> Facts(CFG.graph().numNodes());
  for (unsigned Node : CFG.loops().order()) {
    Facts[Node].Own = contentsOf(CFG.block(Node), Program);
    Facts[Node].Own.Loops = CFG.loops().isHeader(Node);
  }
  Sweeps Sweep(CFG, Facts);
  Sweep.forward();
  Sweep.backward();
  return Facts;
}
