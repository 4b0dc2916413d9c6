//===- AArch64.cpp - The instructions of AArch64 --------------------------===//
//
// Classifies AArch64 instructions, and finds the addresses and bounds checks
// that JumpTables.cpp needs. Forming an address takes two instructions, which
// may be far apart, unless the linker has relaxed them to one `adr`. The
// entries of a `switch` table are offsets from a label:
//
//   cmp  w8, #6
//   b.hi Default
//   adrp x9, Table
//   add  x9, x9, :lo12:Table
//   adr  x10, Label
//   ldrb w11, [x9, x8]
//   add  x10, x10, x11, lsl #2
//   br   x10
//
//===----------------------------------------------------------------------===//

#include "tools/import/Processor.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace linktune;

static bool usesMemory(const MachineInstruction &I) {
  return I.Is == MachineInstruction::Load || I.Is == MachineInstruction::Store;
}

static void readRegisters(const DecodedInstruction &D, MachineInstruction &I) {
  auto IsGeneral = [&](unsigned Operand) {
    StringRef Name = D.registerName(Operand);
    return Name.starts_with("X") || Name.starts_with("W") || Name == "LR";
  };
  if (D.Desc->getNumDefs() && IsGeneral(0))
    I.Result = D.registerNumber(0);
  if (!usesMemory(I))
    return;
  // The base register is the last register operand, not counting an index.
  I.IsIndexed = D.Name.ends_with("roX") || D.Name.ends_with("roW");
  unsigned End = I.IsIndexed ? 2 : D.Inst.getNumOperands();
  while (End && D.registerName(End - 1).empty())
    --End;
  if (End && IsGeneral(End - 1) && D.Name != "LDRXl")
    I.Pointer = D.registerNumber(End - 1);
}

/// Whether \p D updates the stack pointer, or saves or restores a pair of
/// registers on the stack.
static bool isPartOfFrame(const DecodedInstruction &D) {
  if (D.Name.starts_with("LDP") || D.Name.starts_with("STP"))
    return D.registerName(D.Inst.getNumOperands() - 2) == "SP";
  return D.Inst.getNumOperands() && D.registerName(0) == "SP";
}

static MachineInstruction::Kind classify(const DecodedInstruction &D,
                                         const MachineInstruction &I) {
  if (D.Name == "BRK" || D.Name == "UDF" || D.Name == "HLT")
    return MachineInstruction::Trap;
  // The other hints sign return addresses, and mark where a branch may land.
  if (D.Name == "NOP" || D.Name == "HINT")
    return D.Name == "NOP" || !D.immediate(0) ? MachineInstruction::Padding
                                              : MachineInstruction::Arithmetic;
  if (D.Name.starts_with("ORR") && D.registerName(1).ends_with("ZR"))
    return MachineInstruction::Move;
  return usesMemory(I) && isPartOfFrame(D) ? MachineInstruction::Stack : I.Is;
}

/// For a load with an index register, the size of what it loads.
static uint8_t entrySize(StringRef Name) {
  return StringSwitch<uint8_t>(Name)
      .StartsWith("LDRBBro", 1)
      .StartsWith("LDRHHro", 2)
      .StartsWith("LDRSWro", 4)
      .StartsWith("LDRXro", 8)
      .Default(0);
}

static void describe(ArrayRef<DecodedInstruction> Decoded,
                     MutableArrayRef<MachineInstruction> Code,
                     const Image &Memory) {
  constexpr int64_t PageSize = 4096, ConditionHigher = 8, ThunkRegister = 16;
  // By register, what the last `adrp` put there.
  std::array<std::optional<uint64_t>, 32> Pages;
  // The constant of the last comparison, if it had one.
  std::optional<uint16_t> Compared;
  for (auto [D, I] : zip(Decoded, Code)) {
    if (D.Name.empty())
      continue;
    I.Is = classify(D, I);
    readRegisters(D, I);
    if (D.Name == "ADRP") {
      Pages[D.registerNumber(0)] =
          alignDown(I.Address, PageSize) + D.immediate(1) * PageSize;
    } else if (D.Name == "ADR") {
      I.Data = I.Address + D.immediate(1);
    } else if (D.Name == "LDRXl") {
      I.Data = Memory.pointerAt(I.Address + D.immediate(1) * 4);
    } else if (D.Name == "ADDXri") {
      I.SetsFramePointer =
          D.registerName(0) == "FP" && D.registerName(1) == "SP";
      if (auto Page = Pages[D.registerNumber(1)]; Page && !D.immediate(3))
        I.Data = *Page + D.immediate(2);
      if (D.registerNumber(0) == D.registerNumber(1))
        Pages[D.registerNumber(0)].reset();
    } else if (uint8_t Size = entrySize(D.Name)) {
      I.EntrySize = Size;
    } else if (D.Name.starts_with("SUBS")) {
      Compared.reset();
      if (D.Name.ends_with("ri") && !D.immediate(3))
        Compared = D.immediate(2);
    } else if (D.Name == "Bcc") {
      if (Compared && D.immediate(0) == ConditionHigher)
        I.Cases = *Compared + 1;
      Compared.reset();
    } else if (D.Name == "BR" && D.registerNumber(0) == ThunkRegister) {
      // This is how a linker's thunk reaches what a direct jump cannot.
      if (&I != Code.begin() && (&I)[-1].Result == ThunkRegister)
        I.Target = (&I)[-1].Data;
    }
  }
}

const Processor linktune::AArch64Processor = {"aarch64-unknown-linux", "+all",
                                              4, describe};
