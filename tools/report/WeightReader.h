//===- WeightReader.h - Reads the audit of branch weights -------*- C++ -*-===//
//
// Parses the remarks of -linktune-audit-weights into a WeightAudit.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_WEIGHTREADER_H
#define LINKTUNE_TOOLS_REPORT_WEIGHTREADER_H

#include "tools/report/Keys.h"
#include "tools/report/Report.h"

namespace linktune::report {

/// Gives a report its Weights.
class WeightReader {
public:
  explicit WeightReader(Report &Out) : Out(Out) {}

  void addDamage(Keys &K, Fate How);
  void addCoverage(Keys &K);

  size_t NumRemarks = 0;

private:
  /// Counts one intact remark, and returns the audit to add it to.
  WeightAudit &auditForRemark();

  Report &Out;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_WEIGHTREADER_H
