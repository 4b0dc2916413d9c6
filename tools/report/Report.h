//===- Report.h - What a link did with the hot code -------------*- C++ -*-===//
//
// The remarks of a link, merged into what a user asks about: calls and
// functions as the source has them, however many copies inlining has made.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_REPORT_H
#define LINKTUNE_TOOLS_REPORT_REPORT_H

#include "tools/report/Link.h"
#include "tools/report/Weights.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"

namespace linktune::report {

enum class Outcome { NotInlined, NotPromoted, Inlined, Promoted };

/// The copies of one call in the source that came to the same end.
struct Call {
  Outcome End = Outcome::NotInlined;
  unsigned Line = 0, Column = 0;
  llvm::StringRef File;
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
  bool Estimated = false;
  int64_t BytesAdded = 0;

  bool remains() const {
    return End == Outcome::NotInlined || End == Outcome::NotPromoted;
  }
};

struct Branch {
  unsigned Column, DestinationLine;
  uint64_t Taken = 0, Total = 0;
  bool Estimated = false;
};

struct Line {
  uint64_t Count = 0, EstimatedCount = 0;
  llvm::SmallVector<Branch, 0> Branches;

  bool isEstimated() const { return EstimatedCount > Count / 2; }
};

struct Function {
  llvm::StringRef Name, File, Path, MD5;
  unsigned FirstLine = 0;
  /// Its samples in the profile, those of them on lines that have code, and how
  /// many all modules together took.
  uint64_t Samples = 0, SamplesPlaced = 0, SamplesTaken = 0;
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
  /// What Linktune's inliner spent, and what it won back from callees that
  /// went.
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

/// Reads files of remarks, and folders of them. It fails only if there is
/// nothing to report.
llvm::Expected<std::unique_ptr<Report>>
buildReport(llvm::ArrayRef<std::string> Paths);

/// Reads the source of the first \p Limit functions.
void loadSources(Report &R, size_t Limit);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_REPORT_H
