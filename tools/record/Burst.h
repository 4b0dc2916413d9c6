//===- Burst.h - One stretch of a thread's execution ------------*- C++ -*-===//
//
// Look-ahead yields a path: the list of blocks that a thread is about to run. A
// Burst reduces that path to a weighted count for each edge. Burst.cpp explains
// the weights.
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
  /// The path has the requested length.
  Complete,
  SystemCall,
  /// The thread is spinning until another thread does something.
  Waiting,
  /// The path needs too many pages, or too much newly translated code.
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
  /// The cost of copying its pages into the sandbox. Refreshing one page that
  /// is already mapped costs 1.
  uint64_t PageWork = 0;
  /// The instruction at the end, if that is unsupported or undecodable.
  std::string Instruction = {};
};

struct Burst {
  /// \p Wanted is the number of blocks that \p P would have if it were
  /// complete, and \p Usual is the mean length of recent paths.
  Burst(const Path &P, size_t Wanted, double Usual, double Seconds);

  /// An edge, and its share of the burst's weight.
  struct Part {
    Block From;
    CodeAddress To;
    double Share;
  };
  /// An edge may be listed more than once.
  std::vector<Part> Parts;
  /// The call stack: the start address, and then the return addresses of that
  /// function and its callers, as far as the path shows them.
  std::vector<CodeAddress> Stack;
  size_t Blocks;
  /// Its length, as a fraction of the requested length.
  double Length;
  Ending Ends;
  std::string Instruction;
  /// The user time that this burst represents.
  double Seconds;
  /// Proportional to the estimated number of blocks that the program ran in
  /// that time.
  double Weight;

private:
  void count(llvm::ArrayRef<uint32_t> Trace, llvm::ArrayRef<Block> Known,
             double ShareOfStep);
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_BURST_H
