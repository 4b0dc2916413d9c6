//===- Disassembly.cpp - A function's x86-64 instructions -----------------===//

#include "tools/import/Disassembly.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <Zydis/Zydis.h>

using namespace llvm;
using namespace linktune;

using Operands = ArrayRef<ZydisDecodedOperand>;

static MachineInstruction::Kind classify(const ZydisDecodedInstruction &Decoded,
                                         Operands Ops) {
  switch (Decoded.mnemonic) {
  case ZYDIS_MNEMONIC_INT3:
  case ZYDIS_MNEMONIC_UD1:
  case ZYDIS_MNEMONIC_UD2:
  case ZYDIS_MNEMONIC_HLT:
    return MachineInstruction::Trap;
  case ZYDIS_MNEMONIC_NOP:
    return MachineInstruction::Padding;
  case ZYDIS_MNEMONIC_PUSH:
  case ZYDIS_MNEMONIC_POP:
    return MachineInstruction::Stack;
  case ZYDIS_MNEMONIC_CALL:
    return MachineInstruction::Call;
  case ZYDIS_MNEMONIC_JMP:
    return MachineInstruction::Jump;
  case ZYDIS_MNEMONIC_RET:
    return MachineInstruction::Return;
  default:
    break;
  }
  if (Decoded.meta.category == ZYDIS_CATEGORY_COND_BR)
    return MachineInstruction::ConditionalJump;
  StringRef Name = ZydisMnemonicGetString(Decoded.mnemonic);
  if (Name.contains("div") || Name.contains("sqrt"))
    return MachineInstruction::Divide;
  for (const ZydisDecodedOperand &Op : Ops)
    if (Op.type == ZYDIS_OPERAND_TYPE_MEMORY && Op.actions)
      return Op.actions & ZYDIS_OPERAND_ACTION_MASK_READ
                 ? MachineInstruction::Load
                 : MachineInstruction::Store;
  return MachineInstruction::Arithmetic;
}

static void readOperands(MachineInstruction &I, ZydisMnemonic Mnemonic,
                         Operands Ops) {
  for (const ZydisDecodedOperand &Op : Ops) {
    if (Op.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && Op.imm.is_relative)
      I.Target = I.end() + Op.imm.value.s;
    if (Op.type != ZYDIS_OPERAND_TYPE_MEMORY)
      continue;
    if (Mnemonic == ZYDIS_MNEMONIC_LEA) {
      if (Op.mem.base != ZYDIS_REGISTER_RIP)
        continue;
      I.Data = I.end() + Op.mem.disp.value;
      I.DataRegister = ZydisRegisterGetId(Ops[0].reg.value);
    } else if (Op.mem.index != ZYDIS_REGISTER_NONE && Op.mem.scale >= 4) {
      I.ReadsTable = true;
      if (Op.mem.base == ZYDIS_REGISTER_NONE)
        I.Data = Op.mem.disp.value;
      else
        I.TableRegister = ZydisRegisterGetId(Op.mem.base);
    }
  }
  auto Is = [&](unsigned Index, ZydisRegister Register) {
    return Ops[Index].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           Ops[Index].reg.value == Register;
  };
  I.SetsFramePointer = Mnemonic == ZYDIS_MNEMONIC_MOV &&
                       Is(0, ZYDIS_REGISTER_RBP) && Is(1, ZYDIS_REGISTER_RSP);
}

void linktune::disassemble(ArrayRef<uint8_t> Code, uint64_t Address,
                           std::vector<MachineInstruction> &Result) {
  ZydisDecoder Decoder;
  ZydisDecoderInit(&Decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  while (!Code.empty()) {
    MachineInstruction I{Address};
    ZydisDecodedInstruction Decoded;
    ZydisDecodedOperand Storage[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_SUCCESS(ZydisDecoderDecodeFull(&Decoder, Code.data(), Code.size(),
                                            &Decoded, Storage))) {
      Operands Ops(Storage, Decoded.operand_count_visible);
      I.Size = Decoded.length;
      I.Is = classify(Decoded, Ops);
      readOperands(I, Decoded.mnemonic, Ops);
    }
    Result.push_back(I);
    Code = Code.drop_front(I.Size);
    Address += I.Size;
  }
}

const MachineInstruction *
linktune::instructionAt(ArrayRef<MachineInstruction> Code, uint64_t Address) {
  const auto *I = partition_point(
      Code, [&](const MachineInstruction &I) { return I.end() <= Address; });
  return I != Code.end() && I->Address <= Address ? I : nullptr;
}
