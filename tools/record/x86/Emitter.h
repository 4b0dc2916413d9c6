//===- Emitter.h - The machine code that the translator adds ----*- C++ -*-===//
//
// Appends x86-64 instructions to code that another process runs. None of them
// changes the flags or uses the stack below the stack pointer, where the
// program may have data. Addresses are that process's.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_EMITTER_H
#define LINKTUNE_TOOLS_RECORD_X86_EMITTER_H

#include "tools/record/x86/Protocol.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Endian.h"

namespace linktune {

class Emitter {
public:
  /// General registers, as instructions number them.
  enum Register : uint8_t { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R11 = 11 };

  /// \p Code is at \p Base in the process that runs it.
  Emitter(llvm::MutableArrayRef<uint8_t> Code, uint64_t Base)
      : Code(Code), Base(Base) {}

  uint64_t here() const { return Base + Size; }
  size_t room() const { return Code.size() - Size; }
  void clear() { Size = 0; }

  void bytes(llvm::ArrayRef<uint8_t> Bytes) {
    llvm::copy(Bytes, Code.data() + Size);
    Size += Bytes.size();
  }
  template <typename T> void value(T Value) {
    llvm::support::endian::write(&Code[Size], Value, llvm::endianness::little);
    Size += sizeof(T);
  }

  /// Ends an instruction with a 32-bit displacement to \p Target. Returns the
  /// address of that field, for retarget().
  uint64_t distanceTo(uint64_t Target) {
    uint64_t Field = here();
    value<uint32_t>(Target - (Field + 4));
    return Field;
  }
  void retarget(uint64_t Field, uint64_t Target) {
    llvm::support::endian::write32le(&Code[Field - Base], Target - (Field + 4));
  }

  uint64_t jump(uint64_t Target) {
    bytes({0xe9});
    return distanceTo(Target);
  }
  uint64_t jumpIf(uint8_t Condition, uint64_t Target) {
    bytes({0x0f, uint8_t(0x80 | Condition)});
    return distanceTo(Target);
  }
  static constexpr uint8_t JumpSize = 5;

  /// Whether \p Field belongs to a jump() that nothing follows.
  bool endsWithJump(uint64_t Field) const {
    return Field + 4 == here() && Code[Size - JumpSize] == 0xe9;
  }
  void dropJump() { Size -= JumpSize; }

  /// ud2
  void trap() { bytes({0x0f, 0x0b}); }

  void load(Register R, uint64_t Address) { access(0x8b, R, Address); }
  void store(Register R, uint64_t Address) { access(0x89, R, Address); }
  void loadAddress(Register R, uint64_t Address) { access(0x8d, R, Address); }
  void loadConstant(Register R, uint64_t Value) {
    bytes({uint8_t(0x48 | R >> 3), uint8_t(0xb8 | (R & 7))});
    value(Value);
  }

  void spill(Register R) { store(R, sandbox::SpillsAddress + 8 * R); }
  void reload(Register R) { load(R, sandbox::SpillsAddress + 8 * R); }
  static constexpr uint8_t SpillSize = 7;

private:
  void access(uint8_t Opcode, Register R, uint64_t Address) {
    bytes({uint8_t(0x48 | (R >> 3) << 2), Opcode, uint8_t((R & 7) << 3 | 5)});
    distanceTo(Address);
  }

  llvm::MutableArrayRef<uint8_t> Code;
  uint64_t Base;
  size_t Size = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_EMITTER_H
