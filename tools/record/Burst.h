//===- Burst.h - One stretch of a thread's execution ------------*- C++ -*-===//
//
// Look-ahead yields a path, block by block. A burst is that path reduced to how
// often each edge was taken.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_BURST_H
#define LINKTUNE_TOOLS_RECORD_BURST_H

#include "tools/convert/Counts.h"
#include "llvm/ADT/ArrayRef.h"

namespace linktune {

constexpr size_t MaxBurstBlocks = 4000000;

/// Why a path ends.
enum class Ending : uint8_t {
  /// It is as long as was asked.
  Complete,
  SystemCall,
  /// The thread spins until another does something.
  Waiting,
  /// It needs too many pages, or too much new code.
  Limit,
  /// The thread has been paused for as long as it may be.
  Time,
  /// An instruction that cannot be run ahead.
  Unsupported,
  /// Bytes that the decoder does not know as an instruction.
  Undecodable,
  /// A bad address, a division by zero, or the like.
  Fault,
};
constexpr size_t EndingCount = size_t(Ending::Fault) + 1;

struct Path {
  /// Indices into Blocks, in the order that they ran.
  llvm::ArrayRef<uint32_t> Trace;
  llvm::ArrayRef<Block> Blocks;
  Ending Ends;
  /// What its pages cost, in units of copying one.
  uint64_t PageWork = 0;
  /// The instruction at the end, if that is unsupported or undecodable.
  std::string Instruction = {};
};

struct Burst {
  /// \p Wanted is the number of blocks that \p P would have if it were
  /// complete, and \p Usual is the mean of the paths before it.
  Burst(const Path &P, size_t Wanted, double Usual, double Seconds);

  /// An edge, and its share of the burst's weight.
  struct Part {
    Block From;
    CodeAddress To;
    double Share;
  };
  /// An edge may be listed more than once.
  std::vector<Part> Parts;
  /// Where it starts, and then where that function and its callers return to,
  /// as far as the path shows.
  std::vector<CodeAddress> Stack;
  size_t Blocks;
  /// The share of its wanted length that it has.
  double Length;
  Ending Ends;
  std::string Instruction;
  /// The time that the program ran in user code, for which this stands.
  double Seconds;
  /// In proportion to the blocks that it ran in that time.
  double Weight;

private:
  void count(llvm::ArrayRef<uint32_t> Trace, llvm::ArrayRef<Block> Known,
             double ShareOfStep);
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_BURST_H
