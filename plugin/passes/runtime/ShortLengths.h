//===- ShortLengths.h - Short copies without a call -------------*- C++ -*-===//
//
// Lengths are hard to predict, so one test covers a wide range of them, with
// pieces that may overlap. Two pieces of 8 bytes, at the start and at the end,
// cover 8 to 16 bytes. Two more between them cover up to 32:
//
//   length 11:  [0,8) [3,11)
//   length 21:  [0,8) [8,16) [5,13) [13,21)
//
// The ranges are chosen one by one, each to take the most of the calls that are
// left.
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

/// The lengths for which a copy, a fill or a bcmp is worth doing in line.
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
    /// Among the calls that no earlier range took.
    double Chance;
  };
  llvm::SmallVector<Range, 3> Ranges;
  bool IsGuess = false;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_RUNTIME_SHORTLENGTHS_H
