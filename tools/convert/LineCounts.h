//===- LineCounts.h - One function's counts, by source line -----*- C++ -*-===//
//
// Turns the counts on a function's machine code into the form that LLVM's
// sample loader looks for. A place is a line's distance from the first line of
// its function, with its base discriminator, under the chain of calls by which
// it was inlined. A line that never ran gets an explicit zero, since the loader
// takes a missing line to be unknown.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H
#define LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H

#include "tools/convert/BinaryFile.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/StringSaver.h"

namespace linktune {

/// A line in a function's profile, or in that of a function inlined into it.
using Place = std::pair<llvm::sampleprof::FunctionSamples *,
                        llvm::sampleprof::LineLocation>;

/// A branch that leaves a function, other than by returning.
struct OutgoingCall {
  Place Site;
  CodeAddress Target;
  uint64_t Count;
};

/// A function's machine code, and the edges that leave its blocks.
struct RecordedFunction {
  llvm::DWARFDie Die;
  CodeAddress Entry = 0;
  llvm::DWARFAddressRangesVector Ranges;
  std::vector<Edge> Edges;
};

/// The name by which a profile knows a function.
llvm::sampleprof::FunctionId profileName(llvm::StringRef LinkageName,
                                         llvm::UniqueStringSaver &Names);

/// Adds the line counts of \p Function to \p Samples, and its calls to \p
/// Calls.
void addLineCounts(BinaryFile &File, const RecordedFunction &Function,
                   llvm::sampleprof::FunctionSamples &Samples,
                   llvm::UniqueStringSaver &Names,
                   std::vector<OutgoingCall> &Calls);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_LINECOUNTS_H
