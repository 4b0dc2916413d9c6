//===- Processor.h - What differs between processors ------------*- C++ -*-===//
//
// LLVM's MC layer says which instructions branch, call, return, load and store,
// and where they go. A Processor adds the rest. LLVM does not install the
// headers that number a target's opcodes and registers, so they are matched by
// name.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_PROCESSOR_H
#define LINKTUNE_TOOLS_IMPORT_PROCESSOR_H

#include "tools/import/Image.h"
#include "tools/import/MachineInstruction.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrDesc.h"
#include "llvm/MC/MCRegisterInfo.h"

namespace linktune {

/// An instruction as LLVM decoded it.
struct DecodedInstruction {
  llvm::MCInst Inst;
  /// LLVM's name for the opcode. Empty for bytes that are no instruction.
  llvm::StringRef Name;
  const llvm::MCInstrDesc *Desc = nullptr;
  const llvm::MCRegisterInfo *Registers = nullptr;

  /// Empty if the operand is no register.
  llvm::StringRef registerName(unsigned Operand) const {
    const llvm::MCOperand &Op = Inst.getOperand(Operand);
    return Op.isReg() && Op.getReg() ? Registers->getName(Op.getReg()) : "";
  }
  /// The register's encoding, which is the same for all its sub-registers.
  int8_t registerNumber(unsigned Operand) const {
    return Registers->getEncodingValue(Inst.getOperand(Operand).getReg()) & 31;
  }
  int64_t immediate(unsigned Operand) const {
    return Inst.getOperand(Operand).getImm();
  }
};

struct Processor {
  /// For LLVM's disassembler.
  llvm::StringRef Triple, Features;
  /// Every instruction starts at a multiple of this.
  uint8_t Alignment;
  /// Completes \p Code, which has been filled in as far as MC describes it.
  void (*Describe)(llvm::ArrayRef<DecodedInstruction> Decoded,
                   llvm::MutableArrayRef<MachineInstruction> Code,
                   const Image &Memory);
};

extern const Processor AArch64Processor, X86Processor;

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_PROCESSOR_H
