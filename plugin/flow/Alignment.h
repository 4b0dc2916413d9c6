//===- Alignment.h - Matches old source lines to new ones -------*- C++ -*-===//
//
// After a function is edited, a profile's line offsets point at the wrong code.
// A profile holds no source, but it does show which lines had code, how many
// blocks each had, and what each called. That is enough to align it with the
// present function, much as diff would:
//
//   profile           present code
//   +1 calls open     +1 calls open
//                     +2 calls log      (inserted)
//   +2 calls read     +3 calls read
//   +3                +4
//
// Dynamic programming finds the best-scoring chain of (old, new) pairs in which
// the lines keep their order. A pair scores by how alike its lines are. Its
// shift is the difference between its offsets, and each change of shift along
// the chain stands for one edit and is penalised. The chain is used only if it
// beats leaving every line where it is.
//
// Shifts are bounded, so the time is linear in the number of old lines.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_FLOW_ALIGNMENT_H
#define LINKTUNE_PLUGIN_FLOW_ALIGNMENT_H

#include "plugin/flow/Graph.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <vector>

namespace linktune {

/// What both a profile and the IR can tell about a source line that has code.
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

  /// Whether any line has a new offset.
  bool Moved = false;
  /// The evidence that both are the same function: the alignment's score, where
  /// a matching line without calls or discriminators counts as 1.
  double Evidence = 0;
  /// The score as a share of what an unchanged function would get.
  double Fit = 0;
};

/// \p Old and \p New must be sorted by offset.
Alignment alignLines(llvm::ArrayRef<LineMarks> Old,
                     llvm::ArrayRef<LineMarks> New);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_ALIGNMENT_H
