//===- X86.cpp - The instructions of x86-64 -------------------------------===//
//
// Classifies x86-64 instructions, and finds the addresses that JumpTables.cpp
// needs. A jump table holds either pointers, or offsets from its own start:
//
//   jmp *Table(,%rax,8)          lea    Table(%rip), %rcx
//                                movslq (%rcx,%rax,4), %rax
//                                add    %rcx, %rax
//                                jmp    *%rax
//
//===----------------------------------------------------------------------===//

#include "tools/import/Processor.h"

using namespace llvm;
using namespace linktune;

static MachineInstruction::Kind classify(StringRef Name,
                                         MachineInstruction::Kind ByMC) {
  if (Name == "INT3" || Name == "TRAP" || Name == "HLT" ||
      Name.starts_with("UD1"))
    return MachineInstruction::Trap;
  if (Name.starts_with("NOOP"))
    return MachineInstruction::Padding;
  if (Name.starts_with("PUSH") ||
      (Name.starts_with("POP") && !Name.starts_with("POPCNT")))
    return MachineInstruction::Stack;
  if (Name.starts_with("LOOP"))
    return MachineInstruction::ConditionalJump;
  return ByMC;
}

/// The parts of a memory operand, in LLVM's order.
enum MemoryPart {
  BaseRegister,
  Scale,
  Index,
  Displacement,
  Segment,
  MemoryParts
};

static void readAddress(const DecodedInstruction &D, MachineInstruction &I) {
  if (D.Name == "LEA64r" || D.Name == "LEA64_32r") {
    if (D.registerName(1 + BaseRegister) == "RIP")
      I.Data = I.end() + D.immediate(1 + Displacement);
    return;
  }
  ArrayRef<MCOperandInfo> Operands = D.Desc->operands();
  unsigned First = find_if(Operands,
                           [](const MCOperandInfo &Operand) {
                             return Operand.OperandType == MCOI::OPERAND_MEMORY;
                           }) -
                   Operands.begin();
  // String instructions have memory operands of another form.
  if (First + MemoryParts > D.Inst.getNumOperands() ||
      !D.Inst.getOperand(First + Scale).isImm() ||
      !D.Inst.getOperand(First + Displacement).isImm())
    return;
  StringRef Pointer = D.registerName(First + BaseRegister);
  if (!is_contained({"", "RIP", "RSP"}, Pointer))
    I.Pointer = D.registerNumber(First + BaseRegister);
  I.IsIndexed = !D.registerName(First + Index).empty();
  if (!I.IsIndexed || D.immediate(First + Scale) < 4)
    return;
  I.EntrySize = D.immediate(First + Scale);
  if (Pointer.empty())
    I.Data = D.immediate(First + Displacement);
}

static void describe(ArrayRef<DecodedInstruction> Decoded,
                     MutableArrayRef<MachineInstruction> Code, const Image &) {
  for (auto [D, I] : zip(Decoded, Code)) {
    if (D.Name.empty())
      continue;
    I.Is = classify(D.Name, I.Is);
    if (D.Desc->getNumDefs() && !D.registerName(0).contains("MM"))
      I.Result = D.registerNumber(0);
    readAddress(D, I);
    I.SetsFramePointer = D.Name.starts_with("MOV64rr") &&
                         D.registerName(0) == "RBP" &&
                         D.registerName(1) == "RSP";
  }
}

const Processor linktune::X86Processor = {"x86_64-unknown-linux", "", 1,
                                          describe};
