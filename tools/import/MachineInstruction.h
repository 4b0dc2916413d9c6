//===- MachineInstruction.h - An instruction of any processor ---*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_IMPORT_MACHINEINSTRUCTION_H
#define LINKTUNE_TOOLS_IMPORT_MACHINEINSTRUCTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace linktune {

/// What the fit needs to know of an instruction. Addresses are link-time ones.
struct MachineInstruction {
  enum Kind : uint8_t {
    Arithmetic,
    /// Copies a register or a constant.
    Move,
    Load,
    Store,
    /// Saves or restores registers.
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
  /// If this is the branch of a bounds check, the number of valid indices.
  uint16_t Cases = 0;
  uint8_t Size = 1;
  Kind Is = Trap;
  /// The general register that it sets, and the one that points to the memory
  /// that it uses, unless that is the stack or a global.
  int8_t Result = NoRegister, Pointer = NoRegister;
  /// Whether an index register is part of that address.
  bool IsIndexed = false;
  /// If it reads from what may be a jump table, the size of an entry.
  uint8_t EntrySize = 0;
  bool SetsFramePointer = false;

  uint64_t end() const { return Address + Size; }
  bool endsBlock() const { return Is >= ConditionalJump; }
  bool fallsThrough() const { return Is < Jump; }
};

/// The one of the sorted \p Code that holds \p Address, or null.
inline const MachineInstruction *
instructionAt(llvm::ArrayRef<MachineInstruction> Code, uint64_t Address) {
  const auto *I = llvm::partition_point(
      Code, [&](const MachineInstruction &I) { return I.end() <= Address; });
  return I != Code.end() && I->Address <= Address ? I : nullptr;
}

/// Whether one of the sorted \p Code starts at \p Address.
inline bool startsInstruction(llvm::ArrayRef<MachineInstruction> Code,
                              uint64_t Address) {
  const MachineInstruction *I = instructionAt(Code, Address);
  return I && I->Address == Address;
}

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_MACHINEINSTRUCTION_H
