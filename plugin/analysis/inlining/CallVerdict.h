//===- CallVerdict.h - Why a call is or is not inlined ----------*- C++ -*-===//
//
// The inliner records in metadata why it declined each hot call. LLVM's inliner
// may still inline the call later. So the verdict becomes a remark only at the
// end of the pipeline, if the call is still there.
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
  /// LLVM's reason for an Incompatible call, the cause for StackFrame, or the
  /// leading target of an indirect call.
  std::string Detail = {};
  /// Cycles saved on each call, and bytes added. Zero if never worked out.
  double Cycles = 0, Bytes = 0;
  /// For OverBudget, the gain per byte that the call had to beat. For an
  /// indirect call, the share of its leading target. For StackFrame, the bytes
  /// of the callee's local variables.
  double Figure = 0;
  /// For OverBudget, the allowance in bytes that would have let it be inlined.
  double Wanted = 0;
};

/// The verdict as the keys of a remark.
llvm::SmallVector<RemarkKey, 5> keysOf(const CallVerdict &Verdict);

inline constexpr char VerdictKind[] = "linktune.verdict";
std::optional<CallVerdict> verdictOn(const llvm::CallBase &Call);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_CALLVERDICT_H
