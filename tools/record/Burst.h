//===- Burst.h - One stretch of a thread's execution ------------*- C++ -*-===//
//
// Look-ahead yields whole paths, block by block. A burst is one or more of them
// with only system calls between, reduced to how often each edge was taken.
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
  /// A bad address, a division by zero, or the like.
  Fault,
};
constexpr size_t EndingCount = size_t(Ending::Fault) + 1;

struct Path {
  /// Indices into Blocks, in the order that they ran.
  llvm::ArrayRef<uint32_t> Trace;
  llvm::ArrayRef<Block> Blocks;
  Ending Ends;
};

struct Burst {
  void append(const Path &P);

  /// A burst tends to start in slow code, so what it holds up to its first
  /// system call, its lead-in, is less typical than the rest. It can be
  /// dropped, unless the rest is next to nothing.
  void endLeadIn();
  void dropLeadIn();

  /// An edge may be listed more than once.
  std::vector<Edge> Edges;
  size_t Blocks = 0;
  Ending Ends = Ending::Complete;
  /// The seconds of the program's running time that this stands for.
  double Weight = 0;

private:
  size_t LeadInEdges = 0, LeadInBlocks = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_BURST_H
