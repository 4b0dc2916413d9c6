//===- Counts.h - How counts are kept in the IR -----------------*- C++ -*-===//
//
// Counts are stored where LLVM looks for them: an entry count on the function,
// one weight on each direct call, and weights on branches. Linktune writes the
// branch weights of a function as one conserved flow. Weights are integers and
// counts may be fractions, so the weights are scaled. Here f is entered 2.5
// times, and each count is worth a weight of 256:
//
//   define void @f() !prof !0 !linktune.flow !1
//   !0 = !{!"function_entry_count", i64 3}
//   !1 = !{double 640.0, double 256.0}    ; entry weight, and weight per count
//
// A call or a branch whose count is partly estimated has !linktune.estimated.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_H

#include "plugin/analysis/ControlFlow.h"
#include <optional>

namespace llvm {
class CallBase;
} // namespace llvm

namespace linktune {

/// The kinds of metadata, and the attribute, that the functions below read.
inline constexpr char FlowKind[] = "linktune.flow",
                      EstimatedKind[] = "linktune.estimated",
                      HintKind[] = "linktune.hint",
                      ProfileAttribute[] = "linktune-profile";

/// An invoke that unwinds less often than this is written as if it never did.
constexpr double NegligibleUnwinding = 1e-6;

/// The unit of a function's branch weights.
struct WeightScale {
  /// The weight that enters the function.
  double Entry;
  double PerCount;
};

/// Nothing, unless Linktune wrote the weights of \p F.
std::optional<WeightScale> weightScale(const llvm::Function &F);

/// The real or synthetic entry count of \p F.
std::optional<double> entryCount(const llvm::Function &F);
/// The entry count before it was rounded to an integer, or 0 if there is none.
/// Use this to derive block counts, since loops multiply the rounding error.
double exactEntryCount(const llvm::Function &F);

/// The weights of \p Terminator, if it has one for each successor.
llvm::SmallVector<uint32_t, 2>
branchWeights(const llvm::Instruction &Terminator);

/// Whether \p I is a call that keeps its count as its one weight. An indirect
/// call keeps the counts of its targets there instead.
bool isCountedCall(const llvm::Instruction &I);
std::optional<double> callCount(const llvm::Instruction &I);

/// The digest of the profile that \p F was last optimised with, if any.
llvm::StringRef appliedProfile(const llvm::Function &F);

bool isEstimated(const llvm::Instruction &I);

/// The weights that a branch had before samples were applied, as from
/// __builtin_expect. They are kept for the estimate to use as its prior.
llvm::MDNode *hint(const llvm::Instruction &Terminator);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_H
