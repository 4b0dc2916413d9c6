//===- LineCounts.h - One function's counts, by source line -----*- C++ -*-===//
//
// Turns the counts on a function's machine code into the form that LLVM's
// sample loader looks for. A place is a line's distance from the first line of
// its function, with its base discriminator, under the chain of calls by which
// it was inlined. A line that never ran gets an explicit zero, since the loader
// takes a missing line to be unknown.
//
// Where the plugin has numbered the copies of a place, its count is their sum,
// and is left out if one of them is missing. FunctionFlow finds other copies.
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

/// The calls that \p Function made, as \p Source names them, without sites.
std::vector<OutgoingCall> findCalls(const RecordedFunction &Function,
                                    const FunctionSource &Source,
                                    llvm::UniqueStringSaver &Names);

/// Adds that \p Share of the line counts of \p Function to \p Samples, and of
/// its calls to \p Calls.
void addLineCounts(const RecordedFunction &Function,
                   const FunctionSource &Source, double Share,
                   llvm::sampleprof::FunctionSamples &Samples,
                   llvm::UniqueStringSaver &Names,
                   std::vector<OutgoingCall> &Calls);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H
