//===- JumpTables.cpp - Where a function's indirect jumps go --------------===//

#include "tools/import/JumpTables.h"
#include <set>

using namespace llvm;
using namespace llvm::support::endian;
using namespace linktune;

namespace {

/// The instructions that lead straight to an indirect jump.
struct Dispatch {
  /// The instructions that may read its table, last first.
  SmallVector<const MachineInstruction *, 2> Reads;
  /// The label that entries are relative to, and the number of entries. Each is
  /// zero if it is not known.
  uint64_t Label = 0, Cases = 0;
};

class TableFinder {
public:
  TableFinder(ArrayRef<MachineInstruction> Code, const Image &Memory);
  JumpTables find() &&;

private:
  ArrayRef<uint8_t> bytesOf(uint64_t Table) const;
  std::set<uint64_t> readPlain(uint64_t Table) const;
  std::set<uint64_t> readFromLabel(uint64_t Table, unsigned EntrySize,
                                   const Dispatch &D) const;
  Dispatch dispatchOf(const MachineInstruction &Jump) const;
  std::vector<uint64_t> candidatesOf(const MachineInstruction &Read) const;
  bool add(uint64_t Table, const std::set<uint64_t> &Targets);
  uint64_t tableOf(const Dispatch &D);

  ArrayRef<MachineInstruction> Code;
  const Image &Memory;
  /// The addresses that the function takes, and the instructions that do.
  std::set<uint64_t> Taken = {UINT64_MAX};
  std::vector<const MachineInstruction *> Takers;
  /// Where blocks start, as far as is known without the tables.
  std::set<uint64_t> Starts;
  JumpTables Result;
};

} // namespace

TableFinder::TableFinder(ArrayRef<MachineInstruction> Code, const Image &Memory)
    : Code(Code), Memory(Memory) {
  bool AfterBlock = false;
  for (const MachineInstruction &I : Code) {
    if (I.Data) {
      Taken.insert(I.Data);
      Takers.push_back(&I);
    }
    if (AfterBlock)
      Starts.insert(I.Address);
    if (I.endsBlock())
      Starts.insert(I.Target);
    AfterBlock =
        I.endsBlock() || (AfterBlock && I.Is == MachineInstruction::Padding);
  }
}

ArrayRef<uint8_t> TableFinder::bytesOf(uint64_t Table) const {
  auto Next = Taken.upper_bound(Table);
  return Memory.bytesAt(Table).take_front(Next == Taken.end() ? 0
                                                              : *Next - Table);
}

std::set<uint64_t> TableFinder::readPlain(uint64_t Table) const {
  ArrayRef<uint8_t> Bytes = bytesOf(Table);
  for (unsigned Width : {8, 4}) {
    std::set<uint64_t> Targets;
    for (uint64_t At = 0; At + Width <= Bytes.size(); At += Width) {
      uint64_t Target = Width == 8 ? Memory.pointerAt(Table + At)
                                   : Table + int32_t(read32le(&Bytes[At]));
      if (startsInstruction(Code, Target))
        Targets.insert(Target);
      // The entry of an unreachable case points to the function's end.
      else if (Target != Code.back().end())
        break;
    }
    if (Targets.size() > 1)
      return Targets;
  }
  return {};
}

std::set<uint64_t> TableFinder::readFromLabel(uint64_t Table,
                                              unsigned EntrySize,
                                              const Dispatch &D) const {
  ArrayRef<uint8_t> Bytes = bytesOf(Table);
  if (D.Cases)
    Bytes = Bytes.take_front(D.Cases * EntrySize);
  // A target that is not known to start a block is doubtful. It is accepted
  // once a later entry does point to the start of a block.
  std::set<uint64_t> Targets, Doubtful;
  for (; Bytes.size() >= EntrySize && (D.Cases || Doubtful.size() < 2);
       Bytes = Bytes.drop_front(EntrySize)) {
    uint64_t Target =
        D.Label + (EntrySize == 1   ? 4 * Bytes[0]
                   : EntrySize == 2 ? 4 * read16le(Bytes.data())
                                    : int32_t(read32le(Bytes.data())));
    if (Target == Code.back().end())
      continue;
    if (!startsInstruction(Code, Target))
      break;
    Doubtful.insert(Target);
    if (Starts.count(Target))
      Targets.merge(std::exchange(Doubtful, {}));
  }
  if (D.Cases)
    Targets.merge(Doubtful);
  // Require half of the targets to be known block starts, which other data
  // seldom achieves.
  size_t Known =
      count_if(Targets, [&](uint64_t Target) { return Starts.count(Target); });
  if (2 * Known < Targets.size())
    return {};
  return Targets;
}

Dispatch TableFinder::dispatchOf(const MachineInstruction &Jump) const {
  Dispatch D;
  for (const MachineInstruction &I :
       reverse(ArrayRef(Code.begin(), &Jump + 1))) {
    if (&I != &Jump && (I.endsBlock() || I.Is == MachineInstruction::Call)) {
      D.Cases = I.Cases;
      break;
    }
    if (I.EntrySize)
      D.Reads.push_back(&I);
    else if (!D.Label && I.Data &&
             (startsInstruction(Code, I.Data) || I.Data == Code.back().end()))
      D.Label = I.Data;
  }
  return D;
}

/// The addresses that \p Read may index, likeliest first: those put in its base
/// register before it, nearest first, and then those after it.
std::vector<uint64_t>
TableFinder::candidatesOf(const MachineInstruction &Read) const {
  if (Read.Data)
    return {Read.Data};
  std::vector<uint64_t> Before, After;
  for (const MachineInstruction *I : Takers)
    if (!I->EntrySize && I->Result == Read.Pointer)
      (I < &Read ? Before : After).push_back(I->Data);
  After.insert(After.begin(), Before.rbegin(), Before.rend());
  return After;
}

bool TableFinder::add(uint64_t Table, const std::set<uint64_t> &Targets) {
  if (Targets.size() > 1)
    Result.Targets[Table].assign(Targets.begin(), Targets.end());
  return Targets.size() > 1;
}

uint64_t TableFinder::tableOf(const Dispatch &D) {
  for (const MachineInstruction *Read : D.Reads) {
    for (uint64_t Table : candidatesOf(*Read)) {
      bool CountsFromLabel = D.Label && Read->EntrySize < 8;
      if (CountsFromLabel &&
          add(Table, readFromLabel(Table, Read->EntrySize, D)))
        return Table;
      if (Read->EntrySize >= 4 && Result.Targets.count(Table))
        return Table;
    }
  }
  return 0;
}

JumpTables TableFinder::find() && {
  for (uint64_t Address : Taken)
    add(Address, readPlain(Address));
  // Do jumps with a bounds check last, so that their size wins where several
  // jumps share a table.
  for (bool Bounded : {false, true})
    for (const MachineInstruction &I : Code)
      if (I.Is == MachineInstruction::Jump && !I.Target)
        if (Dispatch D = dispatchOf(I); Bounded == (D.Cases != 0))
          Result.OfJump[I.Address] = tableOf(D);
  return std::move(Result);
}

JumpTables linktune::findJumpTables(ArrayRef<MachineInstruction> Code,
                                    const Image &Memory) {
  return TableFinder(Code, Memory).find();
}
