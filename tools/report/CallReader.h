//===- CallReader.h - Reads the remarks about calls -------------*- C++ -*-===//
//
// Parses the remarks about inlined, promoted and remaining calls, and collects
// the calls in a CallSites.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_CALLREADER_H
#define LINKTUNE_TOOLS_REPORT_CALLREADER_H

#include "tools/report/CallSites.h"
#include "tools/report/Keys.h"

namespace linktune::report {

/// Gives a report its calls, and what the inliner spent on them.
class CallReader {
public:
  explicit CallReader(Report &Out) : Out(Out) {}

  void addCall(Keys &K, Outcome End);
  void addDefinition(Keys &K);
  /// Adds a remark from one of the passes that speed up library calls.
  void addShortcut(Keys &K);

  CallSites Sites;
  size_t NumDefinitions = 0;
  /// The number of the file that is being read.
  unsigned Module = 0;

private:
  llvm::StringRef save(llvm::StringRef Text) { return Out.Strings.save(Text); }
  Call readPlace(Keys &K);
  llvm::ArrayRef<Frame> readInlinedAt(Keys &K);

  Report &Out;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_CALLREADER_H
