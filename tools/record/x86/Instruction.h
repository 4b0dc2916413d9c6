//===- Instruction.h - One instruction of the program -----------*- C++ -*-===//
//
// Decodes an instruction with Zydis, classifies its effect on control flow, and
// rewrites the parts of it that depend on its address.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_INSTRUCTION_H
#define LINKTUNE_TOOLS_RECORD_X86_INSTRUCTION_H

#include "tools/record/x86/Emitter.h"
#include <Zydis/Zydis.h>
#include <optional>

namespace linktune {

class Instruction {
public:
  enum Kind {
    Plain,
    Jump,
    ConditionalJump,
    Call,
    Return,
    SystemCall,
    /// `pause`: the thread is waiting for another.
    Pause,
    /// Something that the sandbox must not do.
    Unsupported,
    /// Invalid, or newer than the decoder.
    Undecodable,
  };

  /// Decodes the start of \p Code, which the program has at \p Address.
  Instruction(llvm::ArrayRef<uint8_t> Code, uint64_t Address);

  Kind kind() const { return TheKind; }
  uint64_t begin() const { return Address; }
  uint64_t end() const { return Address + Bytes.size(); }

  /// Whether a jump or call is direct, and if so its target.
  bool isDirect() const { return Decoded.raw.imm[0].is_relative; }
  uint64_t target() const { return end() + Decoded.raw.imm[0].value.s; }

  bool isRIPRelative() const;
  bool isEndBranch() const {
    return TheKind == Plain && Decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR64;
  }

  /// A conditional move's condition, as the processor numbers them.
  std::optional<uint8_t> moveCondition() const;

  /// Its name, or its first bytes if it has none.
  std::string describe() const;

  /// Emits a plain instruction so that it does the same at its new address.
  void emitCopy(Emitter &Out) const;

  /// Emits a conditional jump. Returns the addresses of two displacement fields
  /// to fill in: for when it is taken, and for when it is not.
  std::pair<uint64_t, uint64_t> emitTest(Emitter &Out) const;

  /// Emits code that leaves the target of an indirect jump or call, or of a
  /// return, in RAX. For a return, it also pops the stack.
  void emitLoadTarget(Emitter &Out) const;

private:
  Kind classify() const;
  uint8_t baseExtension() const;
  Emitter::Register unusedBase() const;

  uint64_t Address;
  llvm::ArrayRef<uint8_t> Bytes, Ahead;
  ZydisDecoderContext Context;
  ZydisDecodedInstruction Decoded;
  Kind TheKind = Undecodable;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_INSTRUCTION_H
