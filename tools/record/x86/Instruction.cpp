//===- Instruction.cpp - One instruction of the program -------------------===//

#include "tools/record/x86/Instruction.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune;

static const ZydisDecoder *decoder() {
  static const ZydisDecoder Decoder = [] {
    ZydisDecoder D;
    ZydisDecoderInit(&D, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return D;
  }();
  return &Decoder;
}

Instruction::Instruction(ArrayRef<uint8_t> Code, uint64_t Address)
    : Address(Address), Ahead(Code) {
  if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(
          decoder(), &Context, Code.data(), Code.size(), &Decoded)))
    return;
  Bytes = Code.take_front(Decoded.length);
  TheKind = classify();
}

std::string Instruction::describe() const {
  if (TheKind != Undecodable)
    return std::string("`") + ZydisMnemonicGetString(Decoded.mnemonic) + "`";
  // That is enough for the prefixes and the opcode.
  constexpr size_t Shown = 6;
  std::string Text = "the bytes";
  for (uint8_t Byte : Ahead.take_front(Shown))
    Text += ' ' + toHex(Byte, /*LowerCase=*/true);
  return Text;
}

Instruction::Kind Instruction::classify() const {
  switch (Decoded.mnemonic) {
  case ZYDIS_MNEMONIC_SYSCALL:
    return SystemCall;
  case ZYDIS_MNEMONIC_PAUSE:
    return Pause;
  default:
    break;
  }
  // Far branches, iret and transactions are in these categories too.
  bool IsNear = Decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_SHORT ||
                Decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_NEAR;
  switch (Decoded.meta.category) {
  case ZYDIS_CATEGORY_UNCOND_BR:
    return IsNear ? Jump : Unsupported;
  case ZYDIS_CATEGORY_COND_BR:
    return IsNear ? ConditionalJump : Unsupported;
  case ZYDIS_CATEGORY_CALL:
    return IsNear ? Call : Unsupported;
  case ZYDIS_CATEGORY_RET:
    return IsNear ? Return : Unsupported;
  case ZYDIS_CATEGORY_WAITPKG:
    return Pause;
  case ZYDIS_CATEGORY_INTERRUPT:
  case ZYDIS_CATEGORY_SYSCALL:
  case ZYDIS_CATEGORY_SYSRET:
  case ZYDIS_CATEGORY_IO:
  case ZYDIS_CATEGORY_IOSTRINGOP:
  case ZYDIS_CATEGORY_SGX:
  case ZYDIS_CATEGORY_UINTR:
  case ZYDIS_CATEGORY_VTX:
    return Unsupported;
  default:
    return isDirect() ? Unsupported : Plain;
  }
}

bool Instruction::isRIPRelative() const {
  return Decoded.attributes & ZYDIS_ATTRIB_HAS_MODRM &&
         Decoded.raw.modrm.mod == 0 && Decoded.raw.modrm.rm == 5;
}

std::optional<uint8_t> Instruction::moveCondition() const {
  if (TheKind != Plain || Decoded.meta.category != ZYDIS_CATEGORY_CMOV)
    return std::nullopt;
  return Decoded.opcode & 0xf;
}

/// The high bit of the base register's number, which is encoded in the prefix.
uint8_t Instruction::baseExtension() const {
  switch (Decoded.encoding) {
  case ZYDIS_INSTRUCTION_ENCODING_VEX:
    return Decoded.raw.vex.size == 3 && !Decoded.raw.vex.B;
  case ZYDIS_INSTRUCTION_ENCODING_EVEX:
    return !Decoded.raw.evex.B;
  case ZYDIS_INSTRUCTION_ENCODING_XOP:
    return !Decoded.raw.xop.B;
  default:
    return Decoded.raw.rex.B;
  }
}

/// A register that the instruction does not use, even implicitly, and that it
/// can have as its base with no change to its prefixes or its length.
Emitter::Register Instruction::unusedBase() const {
  ZydisDecodedOperand Operands[ZYDIS_MAX_OPERAND_COUNT];
  ZydisDecoderDecodeOperands(decoder(), &Context, &Decoded, Operands,
                             Decoded.operand_count);
  for (uint8_t Low : {Emitter::RSI, Emitter::RDI, Emitter::RBP, Emitter::RBX}) {
    uint8_t Number = baseExtension() << 3 | Low;
    auto Uses = [&](const ZydisDecodedOperand &Op) {
      return Op.type == ZYDIS_OPERAND_TYPE_REGISTER &&
             ZydisRegisterGetLargestEnclosing(Decoded.machine_mode,
                                              Op.reg.value) ==
                 ZydisRegisterEncode(ZYDIS_REGCLASS_GPR64, Number);
    };
    if (none_of(ArrayRef(Operands, Decoded.operand_count), Uses))
      return Emitter::Register(Number);
  }
  llvm_unreachable("no instruction uses all four and a memory operand");
}

void Instruction::emitCopy(Emitter &Out) const {
  if (!isRIPRelative())
    return Out.bytes(Bytes);
  // The program's data is too far away for a new displacement, so a borrowed
  // register stands in for RIP.
  Emitter::Register Base = unusedBase();
  Out.spill(Base);
  Out.loadConstant(Base, end());
  Out.bytes(Bytes.take_front(Decoded.raw.modrm.offset));
  Out.value<uint8_t>(0x80 | Decoded.raw.modrm.reg << 3 | (Base & 7));
  Out.bytes(Bytes.drop_front(Decoded.raw.modrm.offset + 1));
  Out.reload(Base);
}

std::pair<uint64_t, uint64_t> Instruction::emitTest(Emitter &Out) const {
  // jrcxz and loop, the opcodes from 0xe0, have no 32-bit displacement form.
  if (Decoded.opcode < 0xe0) {
    uint64_t Taken = Out.jumpIf(Decoded.opcode & 0xf, 0);
    return {Taken, Out.jump(0)};
  }
  Out.bytes(Bytes.drop_back());
  Out.value(Emitter::JumpSize);
  uint64_t NotTaken = Out.jump(0);
  return {Out.jump(0), NotTaken};
}

void Instruction::emitLoadTarget(Emitter &Out) const {
  if (TheKind == Return) {
    Out.bytes({0x58}); // pop %rax
    if (Decoded.raw.imm[0].size) {
      Out.bytes({0x48, 0x8d, 0xa4, 0x24}); // lea N(%rsp), %rsp
      Out.value<uint32_t>(Decoded.raw.imm[0].value.u);
    }
    return;
  }

  // A mov with the branch's own operand.
  if (isRIPRelative())
    Out.loadConstant(Emitter::RAX, end());
  if (Decoded.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS)
    Out.bytes({0x64});
  if (Decoded.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS)
    Out.bytes({0x65});
  if (Decoded.attributes & ZYDIS_ATTRIB_HAS_ADDRESSSIZE)
    Out.bytes({0x67});
  const auto &Raw = Decoded.raw;
  if (isRIPRelative())
    Out.bytes({0x48, 0x8b, 0x80});
  else
    Out.bytes({uint8_t(0x48 | Raw.rex.X << 1 | Raw.rex.B), 0x8b,
               uint8_t(Raw.modrm.mod << 6 | Raw.modrm.rm)});
  Out.bytes(Bytes.drop_front(Raw.modrm.offset + 1));
}
