//===- Translator.h - Code that logs the path it takes ----------*- C++ -*-===//
//
// A small dynamic binary translator. It copies the program's code into the
// arena one block at a time, so that running the copy logs the path:
//
//   program:             copy:
//                          (append the block's number to the trace)
//     add %rsi, %rax       add %rsi, %rax
//     jne L                jne <copy of L>
//                          jmp <copy of the next block>
//
// A call pushes the program's return address, never the copy's, so unwinding
// and longjmp need no special care. An indirect branch or a return indexes a
// table by the low 16 bits of its target, and jumps to a chain of comparisons
// with the known targets that have those bits.
//
// A branch to code that is not yet translated leads to a trap. The recorder
// then translates up to 24 blocks from there, and patches the branch. So each
// block is translated once, and after that costs six extra instructions each
// time that it runs.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_TRANSLATOR_H
#define LINKTUNE_TOOLS_RECORD_X86_TRANSLATOR_H

#include "tools/record/Burst.h"
#include "tools/record/x86/Probes.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <optional>

namespace linktune {

class Instruction;

class Translator {
public:
  Translator(sandbox::Arena &Arena, CodeReader &Code, SeenValues &Values);

  /// Forgets every translation.
  void clear();

  /// Whether it is time to clear(), so that the next burst has room.
  bool isNearlyFull() const { return Out.room() < sandbox::CodeBytes / 16; }

  /// Points the arena's registers at the copy of the code at \p Address.
  /// Returns why not, if that cannot be done.
  std::optional<Ending> enter(uint64_t Address);

  /// After the sandbox has stopped at a trap, readies it to go on. Returns why
  /// the burst is over, if it is.
  std::optional<Ending> resume();

  /// Continues after the system call at which the sandbox stopped, as if it had
  /// returned \p Result.
  std::optional<Ending> skipCall(uint64_t Result);

  /// Names the unsupported or undecodable instruction that ended the burst.
  std::string describeObstacle();

  /// The blocks, by the numbers that the trace holds.
  llvm::ArrayRef<Block> blocks() const { return Blocks; }

private:
  struct Trap {
    /// The program's address at which to continue, or that of the instruction
    /// that ends the burst.
    uint64_t Target;
    /// The address of the displacement field of the jump that leads here.
    uint64_t Field;
    std::optional<Ending> Ends;
  };
  /// A jump whose target has yet to be filled in.
  struct Link {
    uint64_t Field, Target;
  };

  uint64_t translateFrom(uint64_t Address);
  uint64_t translateBlock(uint64_t Address);
  Transfer emitExit(const Instruction &I);
  void emitCall(const Instruction &I);
  void emitLookUp();
  void emitTrap(Trap T);
  void addIndirectTarget(uint64_t Address, uint64_t Copy);
  bool hasRoom() const;

  sandbox::Arena &Arena;
  CodeReader &Code;
  Emitter Out;
  Probes Counting;
  std::vector<Block> Blocks;
  llvm::DenseMap<uint64_t, uint64_t> Copies;
  llvm::DenseMap<uint64_t, Trap> Traps;
  std::deque<Link> Links;
  std::vector<uint64_t> ReturnSites;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_X86_TRANSLATOR_H
