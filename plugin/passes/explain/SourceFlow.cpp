//===- SourceFlow.cpp - Turns block counts into line counts ---------------===//

#include "plugin/passes/explain/SourceFlow.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/SourcePlaces.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace linktune;

/// Code that is spread over more blocks than this gets the count of its
/// hottest.
static constexpr unsigned MaxSpread = 4096;
/// How far a search for a destination, a guard or outer loops may go.
static constexpr unsigned MaxSteps = 32;

bool linktune::isLocatedCode(const Instruction &I) {
  return I.getDebugLoc() && !isa<PHINode>(I) && !I.isDebugOrPseudoInst() &&
         !I.isLifetimeStartOrEnd();
}

static bool isChoice(const Instruction &I) {
  return I.isTerminator() && !isa<InvokeInst>(I) && I.getNumSuccessors() > 1;
}

static auto copyOf(const DILocation &Loc) {
  return std::pair<const DISubprogram *, const DILocation *>(
      functionOf(Loc), Loc.getInlinedAt());
}

/// \p Loc itself, or the call in the copy \p C that it was inlined at, or null.
static const DILocation *
frameIn(const DILocation *Loc,
        std::pair<const DISubprogram *, const DILocation *> C) {
  while (Loc && Loc->getInlinedAt() != C.second)
    Loc = Loc->getInlinedAt();
  return Loc && functionOf(*Loc) == C.first ? Loc : nullptr;
}

/// The line of \p Loc. Zero if it has none, or is in a file that is included
/// inside the function.
static unsigned lineOf(const DILocation *Loc) {
  return Loc && Loc->getFilename() == functionOf(*Loc)->getFilename()
             ? Loc->getLine()
             : 0;
}

unsigned SourceCounts::armOf(unsigned Number) const {
  const Line &L = Lines.at(Number);
  auto Arm = L.Ways.upper_bound(Number);
  if (!L.Column || L.StartsLoop || Arm == L.Ways.end())
    return 0;
  // The arm may start two lines down, if the line between holds a brace. Allow
  // that only if the branch's other edge goes on to a later statement: the
  // brace could also close a block that ends in `if (Done) return;`, and then
  // other lines lead to the next one too.
  auto Other = std::next(Arm);
  bool GoesOn = Other != L.Ways.end() && Other->first != Return &&
                Other->first != ReturnLine;
  return Arm->first - Number <= (GoesOn ? 2 : 1) ? Arm->first : 0;
}

SourceFlow::SourceFlow(const BlockCounts &Counts)
    : Counts(Counts), CFG(Counts.controlFlow()), Loops(CFG.loops()),
      Dominators(CFG.function()), Position(CFG.graph().numNodes()),
      Repeats(Position.size()), LoopStarts(Position.size()) {
  for (auto [Index, Node] : enumerate(Loops.order())) {
    Position[Node] = Index;
    for (const Instruction &I : CFG.block(Node))
      if (isLocatedCode(I))
        addCode(I, Node);
  }
  findLoopStarts();
}

void SourceFlow::addCode(const Instruction &I, unsigned Node) {
  const DILocation *Own = I.getDebugLoc();
  for (const DILocation *Loc = Own; Loc; Loc = Loc->getInlinedAt()) {
    if (!lineOf(Loc))
      continue;
    LineCode &Code = Copies[copyOf(*Loc)][Loc->getLine()];
    if (Code.Nodes.empty() || Code.Nodes.back() != Node)
      Code.Nodes.push_back(Node);
    Code.Factor = std::max(Code.Factor, Loc->getDuplicationFactor());
    if (!isChoice(I))
      continue;
    Code.Branches.push_back(Node);
    if (Loc == Own)
      Code.Column = std::min(Code.Column.value_or(~0U), Loc->getColumn());
  }
}

/// Clang puts a loop's source location in its metadata. A loop without that,
/// such as one made by goto, is assigned to the innermost copy that has all its
/// code.
void SourceFlow::findLoopStarts() {
  const Graph &G = CFG.graph();
  std::vector<bool> IsNoted(G.numNodes());
  for (unsigned Edge : G.edges()) {
    if (!Loops.isBackEdge(Edge))
      continue;
    unsigned Header = G.target(Edge);
    Repeats[Header] += Counts.ofEdge(Edge);
    const Instruction &Latch = *CFG.block(G.source(Edge)).getTerminator();
    if (const MDNode *Note = Latch.getMetadata(LLVMContext::MD_loop);
        Note && Note->getNumOperands() > 1 &&
        isa_and_nonnull<DILocation>(Note->getOperand(1))) {
      LoopStarts[Header] = cast<DILocation>(Note->getOperand(1));
      IsNoted[Header] = true;
    }
  }

  auto Widen = [&](unsigned Loop, const DILocation *Loc) {
    if (Loop == None || IsNoted[Loop] || !Loc || !Loc->getLine())
      return;
    const DILocation *&Start = LoopStarts[Loop];
    Start = Start ? Start : Loc;
    while (Start->getInlinedAt() && !frameIn(Loc, copyOf(*Start)))
      Start = Start->getInlinedAt();
  };
  for (unsigned Node : Loops.order())
    for (const Instruction &I :
         make_filter_range(CFG.block(Node), isLocatedCode))
      Widen(Loops.loopOf(Node), I.getDebugLoc());
  for (unsigned Node : reverse(Loops.order()))
    if (Loops.isHeader(Node))
      Widen(Loops.parent(Node), LoopStarts[Node]);
}

SourceFlow::Home SourceFlow::homeOf(unsigned Loop, Copy C) const {
  const DILocation *Frame = frameIn(LoopStarts[Loop], C);
  if (!Frame)
    return C.second ? Home::Caller : Home::Here;
  return Frame == LoopStarts[Loop] ? Home::Here : Home::Callee;
}

/// The innermost loop around \p Node that is not in a callee of \p C, or None.
unsigned SourceFlow::loopIn(unsigned Node, Copy C) const {
  unsigned Loop = Loops.loopOf(Node);
  while (Loop != None && homeOf(Loop, C) == Home::Callee)
    Loop = Loops.parent(Loop);
  return Loop;
}

/// How often execution passes through at least one of \p Nodes. Each iteration
/// of a loop that holds one of them counts as a new pass, unless \p IsOnePass
/// says that the whole loop counts as one.
PlaceCount SourceFlow::countPasses(ArrayRef<unsigned> Nodes,
                                   function_ref<bool(unsigned)> IsOnePass) {
  SmallDenseSet<unsigned, 8> Members, Restarts;
  unsigned First = None, Last = 0;
  for (unsigned Node : Nodes) {
    unsigned Loop = Loops.loopOf(Node);
    for (; Loop != None && IsOnePass(Loop); Loop = Loops.parent(Loop))
      Node = Loop;
    while (Loop != None && Restarts.insert(Loop).second)
      Loop = Loops.parent(Loop);
    Members.insert(Node);
    First = std::min(First, Position[Node]);
    Last = std::max(Last, Position[Node]);
  }

  auto PassesOf = [&](unsigned Node) {
    PlaceCount Here = Counts.of(CFG.block(Node));
    Here.Count -= Restarts.contains(Node) ? 0 : Repeats[Node];
    return Here;
  };
  PlaceCount Hottest;
  for (unsigned Node : Members)
    if (PlaceCount Here = PassesOf(Node); Here.Count > Hottest.Count)
      Hottest = Here;
  if (Last - First >= MaxSpread)
    return Hottest;

  // For each node, the flow into it that has already passed through a member.
  std::vector<double> Passed(Last - First + 1);
  const Graph &G = CFG.graph();
  double Sum = 0;
  for (unsigned At = First; At <= Last; ++At) {
    unsigned Node = Loops.order()[At];
    bool IsMember = Members.contains(Node);
    double Again = Passed[At - First];
    double Count = IsMember || Again ? PassesOf(Node).Count : 0;
    if (Count <= 0)
      continue;
    if (IsMember)
      Sum += std::max(Count - Again, 0.0);
    double Share = IsMember ? 1 : std::min(Again / Count, 1.0);
    for (unsigned Edge : G.edges(Node))
      if (unsigned To = Position[G.target(Edge)]; To > At && To <= Last)
        Passed[To - First] += Share * Counts.ofEdge(Edge);
  }
  return {std::max(Sum, Hottest.Count), Hottest.Estimated};
}

/// The line with which \p Node continues after a branch on \p Line, or zero.
/// The branch is in node \p From. Code from an earlier line is assumed to have
/// been moved here, and is ignored unless a loop leads back to it.
unsigned SourceFlow::lineAfter(unsigned Line, unsigned From, unsigned Node,
                               Copy C, bool WentBack) const {
  SmallSet<unsigned, 4> Starts;
  for (unsigned Loop = loopIn(From, C);
       Loop != None && homeOf(Loop, C) == Home::Here; Loop = Loops.parent(Loop))
    if (Loops.contains(Loop, Node))
      Starts.insert(lineOf(LoopStarts[Loop]));

  unsigned Next = None, Start = 0;
  for (const Instruction &I : CFG.block(Node)) {
    unsigned Here = isLocatedCode(I) ? lineOf(frameIn(I.getDebugLoc(), C)) : 0;
    if (!Here || Here == Line)
      continue;
    if (Here > Line || WentBack)
      Next = std::min(Next, Here);
    else if (Starts.contains(Here))
      Start = std::max(Start, Here);
  }
  return Next == None ? Start : Next;
}

/// The line that \p Edge leads to, from a branch on \p Line. Returns nothing if
/// it leads only to another branch of the same line.
std::optional<unsigned> SourceFlow::follow(unsigned Edge, Copy C,
                                           unsigned Line) const {
  const Graph &G = CFG.graph();
  unsigned From = G.source(Edge), Found = 0;
  bool MetLoop = false, WentBack = false;
  for (unsigned Step = 0; Step < MaxSteps; ++Step) {
    unsigned Node = G.target(Edge);
    if (Loops.isHeader(Node) && homeOf(Node, C) != Home::Callee) {
      if (homeOf(Node, C) == Home::Caller)
        return Found ? Found : SourceCounts::Return;
      MetLoop = true;
      WentBack |= Loops.isBackEdge(Edge);
    }
    if (!Found)
      Found = lineAfter(Line, From, Node, C, WentBack);
    if (Found && MetLoop)
      break;

    const Instruction &End = *CFG.block(Node).getTerminator();
    const DILocation *Loc = End.getDebugLoc(), *Frame = frameIn(Loc, C);
    if (isChoice(End) && lineOf(Frame) == Line)
      return std::nullopt;
    if (isa<ReturnInst>(End) || (Loc && Loc->getLine() && !Frame))
      return Found ? Found : SourceCounts::Return;
    if (isChoice(End) || !End.getNumSuccessors())
      break;
    Edge = G.firstEdge(Node);
  }
  return Found ? Found : SourceCounts::Unknown;
}

void SourceFlow::addLine(Copy C, unsigned Number, const LineCode &Code,
                         SourceCounts::Line &Sum) {
  PlaceCount Passes = countPasses(Code.Nodes, [&](unsigned Loop) {
    return homeOf(Loop, C) == Home::Callee;
  });
  Sum.Count += Passes.Count * Code.Factor;
  Sum.Estimated += Passes.Estimated ? Passes.Count * Code.Factor : 0;
  for (unsigned Node : Code.Nodes) {
    unsigned Depth = Code.Factor > 1;
    for (unsigned Loop = loopIn(Node, C);
         Loop != None && homeOf(Loop, C) == Home::Here && Depth < MaxSteps;
         Loop = Loops.parent(Loop)) {
      ++Depth;
      Sum.StartsLoop |= lineOf(LoopStarts[Loop]) == Number;
    }
    Sum.Depth = std::max(Sum.Depth, Depth);
  }
  if (Code.Column)
    Sum.Column = std::min(Sum.Column.value_or(~0U), *Code.Column);
  for (unsigned Node : Code.Branches) {
    for (unsigned Edge : CFG.graph().edges(Node)) {
      std::optional<unsigned> To = follow(Edge, C, Number);
      if (!To)
        continue;
      Sum.Ways[*To] += Counts.ofEdge(Edge);
      if (isEstimated(*CFG.block(Node).getTerminator()))
        Sum.EstimatedWays += Counts.ofEdge(Edge);
    }
  }
}

/// An inlined copy has no code for its return, and is taken to return as often
/// as it is entered.
void SourceFlow::addReturns(Copy C, const CopyCode &Code, SourceCounts &Sum) {
  if (C.second) {
    SmallVector<unsigned> Nodes;
    for (const LineCode &Line : make_second_range(Code))
      append_range(Nodes, Line.Nodes);
    Sum.Returns += countPasses(Nodes, [&](unsigned Loop) {
                     return homeOf(Loop, C) != Home::Caller;
                   }).Count;
    return;
  }
  SmallSet<unsigned, 2> Lines;
  for (const BasicBlock &BB : CFG.function()) {
    if (const auto *Return = dyn_cast<ReturnInst>(BB.getTerminator())) {
      Lines.insert(lineOf(frameIn(Return->getDebugLoc(), C)));
      Sum.Returns += Counts.of(BB).Count;
    }
  }
  if (Lines.size() == 1)
    Sum.ReturnLine = *Lines.begin();
}

/// Finds the guard of each line (see SourceCounts::Guards). It must dominate
/// all the line's code, and be in the same loop. In an inlined copy, constant
/// arguments may have removed one arm of a branch, so that the other dominates
/// what follows. So in such a copy, only a line with a branch can be a guard.
std::map<unsigned, unsigned> SourceFlow::findGuards(Copy C,
                                                    const CopyCode &Code) {
  DenseMap<unsigned, SmallVector<unsigned, 4>> LinesIn;
  for (const auto &[Number, Line] : Code)
    if (!C.second || Line.Column)
      for (unsigned Node : C.second ? Line.Branches : Line.Nodes)
        LinesIn[Node].push_back(Number);

  std::map<unsigned, unsigned> Guards;
  for (const auto &[Number, Line] : Code) {
    BasicBlock *Top = &CFG.block(Line.Nodes.front());
    unsigned Loop = loopIn(Line.Nodes.front(), C);
    bool Repeats = Line.Factor > 1;
    for (unsigned Node : Line.Nodes) {
      Top = Dominators.findNearestCommonDominator(Top, &CFG.block(Node));
      Repeats |= loopIn(Node, C) != Loop;
    }
    unsigned Guard = 0;
    const DomTreeNode *Above = Repeats ? nullptr : Dominators.getNode(Top);
    for (unsigned Step = 0; Above && Step < MaxSteps;
         ++Step, Above = Above->getIDom()) {
      unsigned Node = CFG.node(Above->getBlock());
      auto Found = LinesIn.find(Node);
      if (Found == LinesIn.end() || loopIn(Node, C) != Loop)
        continue;
      if (auto *Later = lower_bound(Found->second, Number);
          Later != Found->second.begin())
        Guard = std::max(Guard, Later[-1]);
    }
    if (Guard)
      Guards[Number] = Guard;
  }
  return Guards;
}

void SourceFlow::addTo(
    function_ref<SourceCounts &(const DISubprogram &)> SumOf) {
  for (const auto &[C, Code] : Copies) {
    SourceCounts &Sum = SumOf(*C.first);
    for (const auto &[Number, Line] : Code)
      addLine(C, Number, Line, Sum.Lines[Number]);
    addReturns(C, Code, Sum);
    if (Code.size() > Sum.Guards.size() + 1)
      if (auto Guards = findGuards(C, Code); Guards.size() > Sum.Guards.size())
        Sum.Guards = std::move(Guards);
  }
}
