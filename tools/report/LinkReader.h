//===- LinkReader.h - Reads the link's own remarks --------------*- C++ -*-===//
//
// Parses the remarks that plugin/remarks/LinkRemarks.h writes, and warns if
// some are missing or if they come from two different links.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LINKREADER_H
#define LINKTUNE_TOOLS_REPORT_LINKREADER_H

#include "tools/report/Keys.h"
#include "tools/report/Report.h"
#include "llvm/ADT/StringMap.h"

namespace linktune::report {

/// Gives a report its Link.
class LinkReader {
public:
  explicit LinkReader(Report &Out) : Out(Out) {}

  void addFunctionMatch(Keys &K);
  void addLink(Keys &K);
  /// \p NumDefinitions is the number of Definition remarks that were read.
  /// \p HasSamples says whether any module had counts of lines.
  void finish(size_t NumDefinitions, bool HasSamples);

  /// How many definitions the link says that its modules reported.
  size_t ExpectedDefinitions = 0;

private:
  void addTimes(Keys &K, Link &To);

  Report &Out;
  llvm::StringMap<FunctionMatch> Matches;
  /// The number of FunctionMatch remarks that were read, less the number that
  /// the link says it wrote. It is not zero if a file is damaged.
  int64_t SpareMatches = 0;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINKREADER_H
