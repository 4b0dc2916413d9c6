//===- Translator.h - Code that logs the path it takes ----------*- C++ -*-===//
//
// Copies the program's code into the arena a block at a time. A copy appends
// its number to the trace, runs the program's own instructions, and jumps to
// the copy of the next block. The stack holds the program's return addresses,
// never the copies', so unwinding and longjmp need no care.
//
// An indirect branch jumps through a table, by the low bits of its target, to
// a chain of tests for the targets that have those bits. Wherever code is not
// yet translated there is a trap, which brings the recorder back here.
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

  /// Goes on after the system call at which the sandbox stopped.
  std::optional<Ending> skipCall(uint64_t Result);

  /// Names the unsupported or undecodable instruction that ended the burst.
  std::string describeObstacle();

  /// The blocks, by the numbers that the trace holds.
  llvm::ArrayRef<Block> blocks() const { return Blocks; }

private:
  struct Trap {
    /// The program's address at which to go on, or that ends the burst.
    uint64_t Target;
    /// The distance field of the jump that leads here.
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
