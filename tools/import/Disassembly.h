//===- Disassembly.h - A function's x86-64 instructions ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_DISASSEMBLY_H
#define LINKTUNE_TOOLS_IMPORT_DISASSEMBLY_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace linktune {

/// What the fit needs to know of an instruction. Addresses are link-time ones.
struct MachineInstruction {
  enum Kind : uint8_t {
    Arithmetic,
    Load,
    Store,
    Stack,
    Divide,
    Padding,
    Call,
    ConditionalJump,
    Jump,
    Return,
    /// Also bytes that are no instruction.
    Trap,
  };
  static constexpr int8_t NoRegister = -1;

  uint64_t Address;
  /// Where a direct jump or call goes; otherwise zero.
  uint64_t Target = 0;
  /// An address that it takes or indexes, which may be that of a jump table.
  uint64_t Data = 0;
  uint8_t Size = 1;
  Kind Is = Trap;
  /// The register that it puts Data in.
  int8_t DataRegister = NoRegister;
  /// Whether it reads from an array of offsets or pointers, and the register
  /// that holds the array's address, unless that is Data.
  bool ReadsTable = false;
  int8_t TableRegister = NoRegister;
  /// Whether it is `mov %rsp, %rbp`.
  bool SetsFramePointer = false;

  uint64_t end() const { return Address + Size; }
  bool endsBlock() const { return Is >= ConditionalJump; }
  bool fallsThrough() const { return Is < Jump; }
};

/// Appends the instructions in \p Code, which is at \p Address.
void disassemble(llvm::ArrayRef<uint8_t> Code, uint64_t Address,
                 std::vector<MachineInstruction> &Result);

/// The one of the sorted \p Code that holds \p Address, or null.
const MachineInstruction *instructionAt(llvm::ArrayRef<MachineInstruction> Code,
                                        uint64_t Address);

/// Whether one of the sorted \p Code starts at \p Address.
inline bool startsInstruction(llvm::ArrayRef<MachineInstruction> Code,
                              uint64_t Address) {
  const MachineInstruction *I = instructionAt(Code, Address);
  return I && I->Address == Address;
}

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_DISASSEMBLY_H
