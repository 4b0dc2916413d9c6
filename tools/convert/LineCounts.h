//===- LineCounts.h - One function's counts, by source line -----*- C++ -*-===//
//
// Turns the counts on a function's machine code into the form that LLVM's
// sample loader reads. That is one count for each place: a line's offset from
// the first line of its function, with its base discriminator, under the chain
// of calls through which it was inlined.
//
// Each row of the line table is matched with the pieces of code that it
// overlaps (FunctionFlow.h), and these are grouped by place. Where the plugin
// has numbered the copies of a place, its count is the sum over the copies of
// count times duplication factor. For example, a loop body unrolled four times
// that runs twice, and a remainder that runs twice, give 2 * 4 + 2 = 10. If a
// numbered copy is missing, the place is left out. FunctionFlow recognises
// other copies from the control flow.
//
// A line that never ran gets an explicit zero, since the loader takes a missing
// line to be unknown. The cost is a binary search for each row, plus that of
// FunctionFlow. See docs/internals/conversion.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H
#define LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H

#include "tools/convert/Counts.h"
#include "tools/convert/FunctionSource.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/StringSaver.h"

namespace linktune {

/// A line in a function's profile, or in that of a function inlined into it.
using Place = std::pair<llvm::sampleprof::FunctionSamples *,
                        llvm::sampleprof::LineLocation>;

/// A branch that leaves a function, other than by returning.
struct OutgoingCall {
  CodeAddress From, Target;
  double Count;
  /// The function that the source named, if that is known.
  llvm::StringRef Callee;
  std::optional<Place> Site;
};

/// A function's machine code, and the edges that leave its blocks. Each address
/// is a CodeAddress.
struct RecordedFunction {
  CodeAddress Entry = 0;
  std::vector<Edge> Edges;
  /// There are several if the linker folded identical functions.
  std::vector<FunctionSource> Sources;
};

/// The name by which a profile knows a function.
llvm::sampleprof::FunctionId profileName(llvm::StringRef LinkageName,
                                         llvm::UniqueStringSaver &Names);

/// The calls that \p Function made, with the callees that \p Source names.
/// Their Site is not set.
std::vector<OutgoingCall> findCalls(const RecordedFunction &Function,
                                    const FunctionSource &Source,
                                    llvm::UniqueStringSaver &Names);

/// Adds the line counts of \p Function to \p Samples, and its calls to
/// \p Calls, both scaled by \p Share.
void addLineCounts(const RecordedFunction &Function,
                   const FunctionSource &Source, double Share,
                   llvm::sampleprof::FunctionSamples &Samples,
                   llvm::UniqueStringSaver &Names,
                   std::vector<OutgoingCall> &Calls);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H
