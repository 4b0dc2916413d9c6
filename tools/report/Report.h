//===- Report.h - What a link did with the hot code -------------*- C++ -*-===//
//
// The data of a report. It describes calls and functions as they are in the
// source, however many copies inlining has made. Builder.cpp fills it in from
// the remarks of a link, and Formats.h writes it out.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_REPORT_H
#define LINKTUNE_TOOLS_REPORT_REPORT_H

#include "tools/report/Link.h"
#include "tools/report/Weights.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"
#include <cmath>

namespace linktune::report {

enum class Outcome { NotInlined, NotPromoted, Inlined, Promoted };

/// A call through which another was inlined.
struct Frame {
  llvm::StringRef File, Function;
  unsigned Line = 0, Column = 0;
};

/// All the copies of one call in the source that had the same outcome. A call
/// in a system header has a separate entry for each of the user's lines that it
/// was inlined into.
struct Call {
  Outcome End = Outcome::NotInlined;
  unsigned Line = 0, Column = 0;
  llvm::StringRef File;
  /// From a system header out to the user's own line, innermost first.
  llvm::ArrayRef<Frame> InlinedAt;
  /// Empty for an indirect call.
  llvm::StringRef Callee;
  /// For a call that remains, why. For an inlined one, by which inliner.
  llvm::StringRef Reason;
  llvm::StringRef Explanation, SourceFunction, LeadingTarget;

  /// The function that holds the hottest copy, its module, and that count.
  llvm::StringRef Caller;
  unsigned Module = 0;
  uint64_t CallerCount = 0;

  uint64_t Count = 0;
  unsigned Copies = 1;
  /// Whether its function has no samples, though the recording was enough.
  bool IsUnseen = false;
  bool Estimated = false;
  int64_t BytesAdded = 0;

  /// The other keys of a call that remains, if its remark has them.
  llvm::StringRef Cause, DefinedBy;
  double CyclesSaved = 0, LeadingShare = 0;
  unsigned CalleeBytes = 0, LocalBytes = 0, BudgetNeeded = 0;
  /// What Linktune did for a call that it could not inline.
  bool HasFastPath = false, HasInlinedRuntime = false, IsBound = false,
       UsesFreeLists = false;

  /// The share of the run time that could be won here, and how.
  double Gain = 0;
  llvm::StringRef Remedy, Flag, Done;

  /// The place to show first.
  Frame usersPlace() const {
    return InlinedAt.empty() ? Frame{File, SourceFunction, Line, Column}
                             : InlinedAt.back();
  }
  bool remains() const {
    return End == Outcome::NotInlined || End == Outcome::NotPromoted;
  }
};

/// Where the branches of a line most often lead.
struct Branch {
  unsigned Column, DestinationLine;
  uint64_t Taken = 0, Total = 0;
  bool Estimated = false, Doubtful = false;
};

struct Line {
  uint64_t Count = 0, EstimatedCount = 0;
  /// Its count contradicted its neighbours'.
  bool Doubtful = false;
  std::optional<Branch> Choice;

  bool isEstimated() const { return EstimatedCount > Count / 2; }
};

struct Function {
  llvm::StringRef Name, File, Path, MD5;
  unsigned FirstLine = 0;
  uint64_t Samples = 0;
  /// How often it ran, inlined or not. Zero if that is not known.
  uint64_t Entries = 0;
  std::map<unsigned, Line> Lines;

  /// The text from FirstLine on, or else why there is none.
  std::vector<llvm::StringRef> Source;
  llvm::StringRef SourceProblem;
};

struct Report {
  /// Nothing if the link's own file of remarks was not among those read.
  std::optional<Link> Whole;
  /// The hottest first.
  std::vector<Call> Remaining, Removed;
  std::vector<Function> Functions;
  /// The bytes that Linktune's inliner added, and the bytes that it saved where
  /// inlining made the program smaller.
  uint64_t BytesAdded = 0, BytesSaved = 0;
  /// Nothing if the link was not audited.
  std::optional<WeightAudit> Weights;
  /// The audit made all the remarks, as it may with an instrumented profile.
  bool HasOnlyWeights = false;
  /// What the user should know about the report itself.
  std::vector<std::string> Problems;

  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Strings{Memory};

  /// The samples that a function's share is measured against.
  uint64_t totalSamples() const;
  size_t numPromoted() const {
    return llvm::count_if(
        Removed, [](const Call &C) { return C.End == Outcome::Promoted; });
  }
};

/// Saturates, because a sum that wrapped would rank the hottest item as the
/// coldest.
inline void addTo(uint64_t &Sum, uint64_t Count) {
  Sum = llvm::SaturatingAdd(Sum, Count);
}

/// Takes a share of \p Count, and never more than all of it.
inline uint64_t scaleCount(uint64_t Count, double Share) {
  double Scaled = std::round(Count * Share);
  return Scaled < double(Count) ? uint64_t(Scaled) : Count;
}

/// Whether \p Count exceeds \p Limit by more than sampling error can explain.
inline bool isFarAbove(uint64_t Count, uint64_t Limit) {
  return Count > 2.0 * Limit + 20;
}

/// Reads files of remarks, and folders of them. It fails only if there is
/// nothing to report.
llvm::Expected<std::unique_ptr<Report>>
buildReport(llvm::ArrayRef<std::string> Paths);

/// Reads the source of the first \p Limit functions.
void loadSources(Report &R, size_t Limit);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_REPORT_H
