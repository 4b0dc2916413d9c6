//===- CodeGraph.cpp - The control flow of machine code -------------------===//

#include "tools/import/CodeGraph.h"
#include "tools/import/JumpTables.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace linktune;

class CodeGraph::Builder {
public:
  Builder(CodeGraph &F, const Image &Memory)
      : Code(F.Code), Nodes(F.Nodes), Tables(findJumpTables(Code, Memory)) {}

  Graph build(uint64_t Entry,
              function_ref<bool(const MachineInstruction &)> Ran);

private:
  unsigned addNode(Node N);
  void findBlocks(uint64_t Entry);
  void connect(unsigned Block);
  unsigned nodeAt(uint64_t Target);
  unsigned waysThrough(uint64_t Table);
  void reach(unsigned From);

  ArrayRef<MachineInstruction> Code;
  std::vector<Node> &Nodes;
  JumpTables Tables;
  std::vector<SmallVector<unsigned, 2>> Successors;
  std::map<uint64_t, unsigned> BlockAt, NodeOfTable;
  DenseSet<unsigned> Reached;
};

unsigned CodeGraph::Builder::addNode(Node N) {
  Nodes.push_back(N);
  Successors.emplace_back();
  return Nodes.size() - 1;
}

void CodeGraph::Builder::findBlocks(uint64_t Entry) {
  // A Block stores its size in 16 bits.
  constexpr size_t MaxInstructions = UINT16_MAX / 16;
  std::vector<uint64_t> Targets = {Entry};
  for (const MachineInstruction &I : Code)
    if (I.endsBlock() && I.Target)
      Targets.push_back(I.Target);
  for (const auto &[Address, Cases] : Tables.Targets)
    append_range(Targets, Cases);
  sort(Targets);
  auto IsTarget = [&](const MachineInstruction &I) {
    return binary_search(Targets, I.Address);
  };

  for (ArrayRef<MachineInstruction> Rest = Code; !Rest.empty();) {
    size_t Size = 1;
    while (Size != std::min(Rest.size(), MaxInstructions) &&
           !Rest[Size - 1].endsBlock() && !IsTarget(Rest[Size]) &&
           Rest[Size].Address == Rest[Size - 1].end())
      ++Size;
    BlockAt[Rest[0].Address] = addNode({Rest.take_front(Size)});
    bool FallsThrough = Rest[Size - 1].fallsThrough();
    Rest = Rest.drop_front(Size).drop_while([&](const MachineInstruction &I) {
      return !FallsThrough && I.Is == MachineInstruction::Padding &&
             !IsTarget(I);
    });
  }
}

unsigned CodeGraph::Builder::nodeAt(uint64_t Target) {
  auto Block = BlockAt.find(Target);
  return Block == BlockAt.end() ? addNode({{}, Target}) : Block->second;
}

/// The node of \p Table. Zero stands for any unknown table, whose successors
/// build() adds at the end.
unsigned CodeGraph::Builder::waysThrough(uint64_t Table) {
  unsigned &Ways = NodeOfTable[Table];
  if (!Ways) {
    Ways = addNode({});
    if (Table)
      for (uint64_t Target : Tables.Targets.at(Table))
        Successors[Ways].push_back(BlockAt.at(Target));
  }
  return Ways;
}

void CodeGraph::Builder::connect(unsigned Block) {
  ArrayRef<MachineInstruction> Own = Nodes[Block].Code;
  const MachineInstruction &Last = Own.back();
  SmallVector<unsigned, 2> Next;
  if (Last.endsBlock() && Last.Target) {
    Next.push_back(nodeAt(Last.Target));
  } else if (Last.Is == MachineInstruction::Jump) {
    uint64_t Table = Tables.OfJump.lookup(Last.Address);
    bool IsTailCall = !Table && Own.size() > 1 &&
                      Own.end()[-2].Is == MachineInstruction::Stack;
    if (!IsTailCall)
      Next.push_back(waysThrough(Table));
  }
  if (auto After = BlockAt.find(Last.end());
      Last.fallsThrough() && After != BlockAt.end())
    Next.push_back(After->second);
  Successors[Block] = Next;
}

void CodeGraph::Builder::reach(unsigned From) {
  for (SmallVector<unsigned> Work = {From}; !Work.empty();)
    if (unsigned Next = Work.pop_back_val(); Reached.insert(Next).second)
      append_range(Work, Successors[Next]);
}

Graph CodeGraph::Builder::build(
    uint64_t Entry, function_ref<bool(const MachineInstruction &)> Ran) {
  addNode({});
  findBlocks(Entry);
  Successors[0].push_back(BlockAt.at(Entry));
  for (auto [Address, Block] : BlockAt)
    connect(Block);

  // A jump whose table is not known may go wherever any table does.
  unsigned Stray = 0;
  if (NodeOfTable.count(0)) {
    Stray = waysThrough(0);
    for (const auto &[Table, Targets] : Tables.Targets) {
      unsigned Ways = waysThrough(Table);
      Successors[Stray].push_back(Ways);
    }
  }
  reach(0);
  if (!Reached.contains(Stray))
    Stray = 0;
  for (auto [Address, Block] : BlockAt) {
    if (Reached.contains(Block) || none_of(Nodes[Block].Code, Ran))
      continue;
    Successors[Stray].push_back(Block);
    reach(Block);
  }
  // A jump whose table is not known may also be a tail call.
  if (Stray) {
    unsigned WayOut = addNode({});
    Successors[Stray].push_back(WayOut);
  }

  Graph Result;
  for (ArrayRef<unsigned> Next : Successors)
    Result.addNode(Next);
  return Result;
}

CodeGraph::CodeGraph(std::vector<MachineInstruction> Instructions,
                     uint64_t Entry, const Image &Memory,
                     function_ref<bool(const MachineInstruction &)> Ran)
    : Code(std::move(Instructions)) {
  G = Builder(*this, Memory).build(Entry, Ran);
}
