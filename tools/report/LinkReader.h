//===- LinkReader.h - Reads the link's own remarks --------------*- C++ -*-===//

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
  /// The modules' remarks held \p NumDefinitions, and perhaps counts of lines.
  void finish(size_t NumDefinitions, bool HasSamples);

  /// How many definitions the link says that its modules reported.
  size_t ExpectedDefinitions = 0;

private:
  void addTimes(Keys &K, Link &To);

  Report &Out;
  llvm::StringMap<FunctionMatch> Matches;
  /// How many were read, less how many the link says that it made.
  int64_t SpareMatches = 0;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINKREADER_H
