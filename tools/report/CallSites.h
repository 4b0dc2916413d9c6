//===- CallSites.h - From copies of calls to their outcomes -----*- C++ -*-===//
//
// Remarks describe each inlined copy of a call, as one ThinLTO back end saw it.
// The report needs one entry for each call in the source, with a count that is
// right for the whole program.
//
// For example, f() runs 1,000 times and calls g() each time, and another module
// inlines f() at a call with a count of 900. The back end of f's own module
// still reports 1,000 calls of g() from f's body, where 100 is right.
//
// finish() merges the copies, and makes four corrections:
//
//  - discountBodies() scales down the calls in such a body.
//  - correctReason() finds why a callee was not imported, which only the
//    callee's own module knows.
//  - shareOutLines() limits the copies of a call to the count of its line,
//    as several modules may each have given their copy the whole count.
//  - shareOutEntries() limits the calls of a function to the number of times
//    that it ran, as a back end may have estimated far more.
//
// The cost is that of sorting the copies. See docs/internals/report-figures.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_CALLSITES_H
#define LINKTUNE_TOOLS_REPORT_CALLSITES_H

#include "tools/report/Library.h"
#include "llvm/ADT/StringSet.h"

namespace linktune::report {

class CallSites {
public:
  /// The Definition remark of a function, from its own module.
  struct Definition {
    unsigned Module;
    /// What would stop any caller from inlining it, if anything.
    llvm::StringRef Obstacle;
    uint64_t Bytes, EntryCount;
  };

  void addDefinition(llvm::StringRef Name, Definition Defined);
  /// \p Names lists the symbols that come from shared libraries, separated by
  /// spaces.
  void addSharedSymbols(llvm::StringRef Names);
  void addCopy(const Call &Copy) { Calls.push_back(Copy); }

  /// Fills in the calls of \p R, whose Functions and Whole must be set already.
  void finish(Report &R, bool HasAllDefinitions);

  Shortcuts Shortened;

private:
  const Definition *definitionOf(llvm::StringRef Name) const;
  void discountBodies(uint64_t HotCount);
  void correctReason(Call &C, Report &R, bool HasAllDefinitions) const;
  void findSourceFunctions(const Report &R);
  void mergeCopies();
  void shareOutLines(const Report &R);
  void shareOutEntries(const Report &R, uint64_t HotCount);

  std::vector<Call> Calls;
  llvm::StringMap<Definition> Definitions;
  std::optional<llvm::StringSet<>> SharedSymbols;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_CALLSITES_H
