//===- JumpTables.cpp - Where a function's indirect jumps go --------------===//

#include "tools/import/JumpTables.h"
#include <set>

using namespace llvm;
using namespace linktune;

static std::vector<uint64_t> readTable(ArrayRef<MachineInstruction> Code,
                                       const Image &Memory, uint64_t Begin,
                                       uint64_t Limit) {
  ArrayRef<uint8_t> Bytes = Memory.bytesAt(Begin).take_front(Limit - Begin);
  for (unsigned Width : {8, 4}) {
    std::set<uint64_t> Targets;
    for (uint64_t At = 0; At + Width <= Bytes.size(); At += Width) {
      uint64_t Target =
          Width == 8 ? Memory.pointerAt(Begin + At)
                     : Begin + int32_t(support::endian::read32le(&Bytes[At]));
      if (startsInstruction(Code, Target))
        Targets.insert(Target);
      // A case that cannot happen has the address of the function's end.
      else if (Target != Code.back().end())
        break;
    }
    if (Targets.size() > 1)
      return {Targets.begin(), Targets.end()};
  }
  return {};
}

JumpTables::JumpTables(ArrayRef<MachineInstruction> Code, const Image &Memory)
    : Code(Code) {
  std::set<uint64_t> Taken = {UINT64_MAX};
  for (const MachineInstruction &I : Code)
    if (I.Data)
      Taken.insert(I.Data);
  for (auto [Begin, Limit] : zip(Taken, drop_begin(Taken)))
    if (auto Targets = readTable(Code, Memory, Begin, Limit); !Targets.empty())
      Tables[Begin] = std::move(Targets);
  for (const MachineInstruction &I : Code)
    if (I.DataRegister != MachineInstruction::NoRegister &&
        Tables.count(I.Data))
      Takers.push_back(&I);
}

/// The last to be put there before \p Address, or else the first after it.
uint64_t JumpTables::tableIn(int8_t Register, uint64_t Address) const {
  uint64_t Table = 0;
  for (const MachineInstruction *I : Takers)
    if (I->DataRegister == Register && (!Table || I->Address < Address))
      Table = I->Data;
  return Table;
}

uint64_t JumpTables::tableOf(const MachineInstruction &Jump) const {
  for (const MachineInstruction &I :
       reverse(ArrayRef(Code.begin(), &Jump + 1))) {
    if (&I != &Jump && (I.endsBlock() || I.Is == MachineInstruction::Call))
      break;
    if (!I.ReadsTable)
      continue;
    uint64_t Table = I.Data ? I.Data : tableIn(I.TableRegister, I.Address);
    if (Tables.count(Table))
      return Table;
  }
  return 0;
}
