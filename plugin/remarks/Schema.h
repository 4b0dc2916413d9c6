//===- Schema.h - The names in Linktune's remarks ---------------*- C++ -*-===//
//
// The names of the passes, remarks, keys and values that the plugin writes and
// the report reads. Users keep folders of remarks, so a name may be added but
// never changed. docs/reference/remarks.md says which remark has which keys.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_REMARKS_SCHEMA_H
#define LINKTUNE_PLUGIN_REMARKS_SCHEMA_H

#include "llvm/ADT/StringRef.h"
#include <array>

namespace linktune {

namespace schema {

/// Every pass name starts with this.
inline constexpr char PassPrefix[] = "linktune";

namespace pass {
inline constexpr char Samples[] = "linktune-samples";
inline constexpr char Inline[] = "linktune-inline";
inline constexpr char Promote[] = "linktune-promote";
inline constexpr char Library[] = "linktune-library";
inline constexpr char Dispatch[] = "linktune-dispatch";
inline constexpr char Selects[] = "linktune-selects";
inline constexpr char Truncate[] = "linktune-truncate";
inline constexpr char Weights[] = "linktune-weights";
inline constexpr char Link[] = "linktune-link";
} // namespace pass

#define LINKTUNE_WORD(NAME) inline constexpr char NAME[] = #NAME;

namespace name {
LINKTUNE_WORD(AppliedSamples)
LINKTUNE_WORD(PopularDest)
LINKTUNE_WORD(LineCounts)

LINKTUNE_WORD(HotInline)
LINKTUNE_WORD(Inline)
LINKTUNE_WORD(NotInlined)
LINKTUNE_WORD(Definition)

LINKTUNE_WORD(PromotedCall)
LINKTUNE_WORD(NotPromoted)

LINKTUNE_WORD(FastPath)
LINKTUNE_WORD(InlinedRuntime)
LINKTUNE_WORD(BoundCall)
LINKTUNE_WORD(FreeLists)
LINKTUNE_WORD(ThreadedSwitch)
LINKTUNE_WORD(OneSidedSelect)
LINKTUNE_WORD(Truncated)

LINKTUNE_WORD(WeightsLost)
LINKTUNE_WORD(WeightsBroken)
LINKTUNE_WORD(WeightsRestored)
LINKTUNE_WORD(WeightsCorrected)
LINKTUNE_WORD(WeightCoverage)

LINKTUNE_WORD(FunctionMatch)
LINKTUNE_WORD(SharedSymbols)
LINKTUNE_WORD(Link)
} // namespace name

namespace key {
// In any remark of a module.
LINKTUNE_WORD(Counts)
LINKTUNE_WORD(SourceFunction)
LINKTUNE_WORD(Callee)
LINKTUNE_WORD(Caller)
LINKTUNE_WORD(Count)
LINKTUNE_WORD(TotalCount)

// Samples.
LINKTUNE_WORD(NumSamples)
LINKTUNE_WORD(LineOffset)
LINKTUNE_WORD(Discriminator)
LINKTUNE_WORD(CondBranchesLoc)
LINKTUNE_WORD(DestinationLine)
LINKTUNE_WORD(Path)
LINKTUNE_WORD(FirstLine)
LINKTUNE_WORD(MD5)
LINKTUNE_WORD(TotalSamples)
LINKTUNE_WORD(PlacedSamples)
LINKTUNE_WORD(Lines)
LINKTUNE_WORD(Ways)
LINKTUNE_WORD(Guards)
LINKTUNE_WORD(Arms)
LINKTUNE_WORD(Depths)
LINKTUNE_WORD(ReturnLine)
LINKTUNE_WORD(Returns)

// Calls.
LINKTUNE_WORD(InlinedAt)
LINKTUNE_WORD(InlinedIn)
LINKTUNE_WORD(InlinedBy)
LINKTUNE_WORD(CyclesSaved)
LINKTUNE_WORD(BytesAdded)
LINKTUNE_WORD(Reason)
LINKTUNE_WORD(Explanation)
LINKTUNE_WORD(GainPerByteNeeded)
LINKTUNE_WORD(BudgetNeeded)
LINKTUNE_WORD(Cause)
LINKTUNE_WORD(LocalBytes)
LINKTUNE_WORD(DefinedBy)
LINKTUNE_WORD(LeadingShare)
LINKTUNE_WORD(LeadingTarget)
LINKTUNE_WORD(Bytes)

// Tuning.
LINKTUNE_WORD(NumCases)

// Weights.
LINKTUNE_WORD(ByPass)
LINKTUNE_WORD(Choice)
LINKTUNE_WORD(Selects)
LINKTUNE_WORD(SelectsLost)
LINKTUNE_WORD(SelectsWithoutOrigin)
LINKTUNE_WORD(Branches)
LINKTUNE_WORD(BranchesLost)
LINKTUNE_WORD(BranchesWithoutOrigin)

// The link.
LINKTUNE_WORD(Fit)
LINKTUNE_WORD(RecoveredSamples)
LINKTUNE_WORD(Names)
LINKTUNE_WORD(Output)
LINKTUNE_WORD(Profile)
LINKTUNE_WORD(ProfileDigest)
LINKTUNE_WORD(SawAllModules)
LINKTUNE_WORD(NumFunctions)
LINKTUNE_WORD(NumDefinitions)
LINKTUNE_WORD(CodeBytes)
LINKTUNE_WORD(HotCount)
LINKTUNE_WORD(ColdCount)
LINKTUNE_WORD(Histogram)
LINKTUNE_WORD(RecordedEnough)
LINKTUNE_WORD(Time)
LINKTUNE_WORD(SampledBinary)
LINKTUNE_WORD(HasRecordedName)
LINKTUNE_WORD(IsAllOurs)
} // namespace key

#undef LINKTUNE_WORD

/// The values of Counts.
inline constexpr char Measured[] = "measured", Estimated[] = "estimated";
/// The values of InlinedBy, which Linktune's own inliner leaves out.
inline constexpr char ByReplay[] = "replay", ByLLVM[] = "llvm";
/// The values of DefinedBy: the system's C or C++ library, a replacement for
/// one of its functions, or anything else.
inline constexpr char ByRuntime[] = "runtime", ByReplacement[] = "replacement",
                      ByOther[] = "other";

/// The values of Cause, which says what is wrong with a stack frame.
namespace cause {
inline constexpr char Dynamic[] = "dynamic";
inline constexpr char LargeLocals[] = "large-locals";
inline constexpr char FullCaller[] = "full-caller";
inline constexpr char Realigned[] = "realigned";
inline constexpr char Recursion[] = "recursion";
inline constexpr char PossibleRecursion[] = "possible-recursion";
} // namespace cause

} // namespace schema

/// What keeps a call from being inlined: the values of Reason.
enum class Obstacle {
  None,
  NoInline,
  OptNone,
  MinSize,
  Interposable,
  TargetFeatures,
  Incompatible,
  Recursive,
  StackFrame,
  External,
  /// Only a report can tell this from NotImported.
  NotBitcode,
  NotImported,
  OverBudget,
  TooLarge,
  Indirect,
  NoLeadingTarget,
  TargetUnavailable,
  Disabled,
  Late,
};

llvm::StringRef nameOf(Obstacle Why);
/// \p Name must be that of an obstacle.
Obstacle obstacleNamed(llvm::StringRef Name);

/// The Explanation of an OverBudget call.
std::string explainBudget(double Bytes, double Cycles);

/// Whether the file at the absolute \p Path came with the system or a compiler,
/// and so is not the user's to edit.
bool isSystemHeader(llvm::StringRef Path);

/// What became of an instruction's branch weights: a pass dropped them (Lost)
/// or left wrong ones (Broken), or it did so and the weight guard repaired them
/// (Restored and Corrected).
enum class Fate { Lost, Broken, Restored, Corrected };
inline constexpr std::array AllFates = {Fate::Lost, Fate::Broken,
                                        Fate::Restored, Fate::Corrected};

/// The name of the remark for \p What.
llvm::StringRef nameOf(Fate What);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_REMARKS_SCHEMA_H
