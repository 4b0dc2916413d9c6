//===- CallVerdict.h - Why a call is or is not inlined ----------*- C++ -*-===//
//
// The inliner leaves its verdict on each hot call that it declines. LLVM's own
// inliner may yet take the call, so the remark is made from the verdict only at
// the end, for the calls that are still there.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_CALLVERDICT_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_CALLVERDICT_H

#include "plugin/analysis/Remarks.h"
#include <optional>
#include <string>

namespace llvm {
class CallBase;
} // namespace llvm

namespace linktune {

struct CallVerdict {
  Obstacle Why = Obstacle::None;
  /// LLVM's words for an Incompatible call, the cause for StackFrame, or the
  /// target of an indirect call.
  std::string Detail = {};
  /// Cycles saved on each call, and bytes added. Zero if never worked out.
  double Cycles = 0, Bytes = 0;
  /// For OverBudget, the gain per byte that the call had to beat. For an
  /// indirect call, the share of its leading target. For StackFrame, the bytes
  /// of the callee's local variables.
  double Bar = 0;
  /// For OverBudget, the allowance in bytes that would have paid for the call.
  double Wanted = 0;
};

/// The verdict as the keys of a remark.
llvm::SmallVector<RemarkKey, 5> keysOf(const CallVerdict &Verdict);

inline constexpr char VerdictKind[] = "linktune.verdict";
std::optional<CallVerdict> verdictOn(const llvm::CallBase &Call);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_CALLVERDICT_H
