//===- ShortLengths.h - Short copies without a call -------------*- C++ -*-===//
//
// Chooses the lengths for which a memcpy, memmove, memset or bcmp is done
// inline, and generates that code. A branch on the exact length would be hard
// to predict. So one test covers a wide range of lengths, and the work is done
// in fixed-size pieces that may overlap. Two pieces of 8 bytes, at the start
// and at the end, cover 8 to 16 bytes. Two more between them cover up to 32:
//
//   length 11:  [0,8) [3,11)
//   length 21:  [0,8) [8,16) [5,13) [13,21)
//
// A recording counts a call's lengths in a few classes (see ValueNote.h). The
// ranges are chosen greedily from seven candidates: each is the one that covers
// the most of the remaining calls. The choice stops when the best range would
// take too few of them, so its cost is constant for each call.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_RUNTIME_SHORTLENGTHS_H
#define LINKTUNE_PLUGIN_PASSES_RUNTIME_SHORTLENGTHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class CallInst;
class TargetTransformInfo;
} // namespace llvm

namespace linktune {

/// The lengths for which a copy, a fill or a bcmp is worth doing inline.
class ShortLengths {
public:
  ShortLengths() = default;
  /// \p Seen has how often \p Call had a length in each class, or is empty.
  ShortLengths(const llvm::CallInst &Call, llvm::ArrayRef<double> Seen,
               const llvm::TargetTransformInfo &TTI);

  bool empty() const { return Ranges.empty(); }

  /// Tests for each range before \p Call, and does its work if one holds.
  void addTo(llvm::CallInst &Call) const;

private:
  struct Range {
    uint64_t Least, Most;
    /// The probability of this range, among the calls that no earlier one took.
    double Chance;
  };
  llvm::SmallVector<Range, 3> Ranges;
  bool IsGuess = false;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_SHORTLENGTHS_H
