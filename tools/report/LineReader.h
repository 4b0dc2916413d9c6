//===- LineReader.h - Reads the counts of source lines ----------*- C++ -*-===//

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
    /// What single branches say. That is all that there is in remarks whose
    /// LineCounts have no Ways.
    std::map<unsigned, LineCounts::Ways> Popular;
    bool HasWays = false;
  };

  Report &Out;
  llvm::StringMap<Sums> Functions;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINEREADER_H
