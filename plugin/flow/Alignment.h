//===- Alignment.h - Which line of a function has become which --*- C++ -*-===//
//
// A profile holds no source, but it shows which lines had code, into how many
// blocks each was split, and what each called. That is enough to line it up
// with today's function, as diff would: lines keep their order, and mostly
// their distance from each other.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_ALIGNMENT_H
#define LINKTUNE_PLUGIN_FLOW_ALIGNMENT_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <vector>

namespace linktune {

/// What shows of one source line that has code.
struct LineMarks {
  /// The distance from the function's first line.
  int32_t Offset;
  /// A bit for each discriminator but zero, and for the hash of each callee.
  uint64_t Blocks = 0, Callees = 0;
  uint64_t Samples = 0;
};

struct Alignment {
  /// For each old line, the index of the line that it has become, or None.
  std::vector<unsigned> Now;
  static constexpr unsigned None = ~0U;
  /// Whether any has another offset.
  bool Moved = false;
  /// The evidence that the two are one function, in lines' worth.
  double Evidence = 0;
  /// That as a share of what it would be if nothing had changed.
  double Fit = 0;
};

/// Both are sorted by offset. Takes time in proportion to the old lines.
Alignment alignLines(llvm::ArrayRef<LineMarks> Old,
                     llvm::ArrayRef<LineMarks> New);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_ALIGNMENT_H
