//===- LineReader.h - Reads the counts of source lines ----------*- C++ -*-===//
//
// Parses the LineCounts and PopularDest remarks, and adds them up for each
// source function.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LINEREADER_H
#define LINKTUNE_TOOLS_REPORT_LINEREADER_H

#include "tools/report/Keys.h"
#include "tools/report/LineCounts.h"
#include "llvm/ADT/StringMap.h"

namespace linktune::report {

/// Gives a report its Functions.
class LineReader {
public:
  explicit LineReader(Report &Out) : Out(Out) {}

  void addLineCounts(Keys &K);
  void addPopularDest(Keys &K);
  bool empty() const { return Functions.empty(); }
  void finish();

private:
  struct Sums {
    Function Source;
    LineCounts Counts;
    /// The counts from PopularDest remarks. They are used only if the
    /// function's LineCounts remarks have no Ways.
    std::map<unsigned, LineCounts::Ways> Popular;
    bool HasWays = false;
  };

  Report &Out;
  llvm::StringMap<Sums> Functions;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINEREADER_H
