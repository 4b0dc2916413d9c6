//===- CallSites.h - From copies of calls to their outcomes -----*- C++ -*-===//
//
// A ThinLTO back end knows one module, and what it says of a call needs four
// corrections that take the whole program:
//
//  - It cannot tell why a callee was not imported. The callee's module can.
//  - A function's own body keeps the counts of calls that other modules have
//    inlined, so the calls in it look hotter than they are.
//  - Several modules may each credit a copy of a call with its whole count.
//  - It may infer a count that the callee's own samples refute.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_CALLSITES_H
#define LINKTUNE_TOOLS_REPORT_CALLSITES_H

#include "tools/report/Library.h"
#include "llvm/ADT/StringSet.h"

namespace linktune::report {

class CallSites {
public:
  /// What a function's own module says of it.
  struct Definition {
    unsigned Module;
    /// What would stop any caller from inlining it, if anything.
    llvm::StringRef Obstacle;
    uint64_t Bytes, EntryCount;
  };

  void addDefinition(llvm::StringRef Name, Definition Defined);
  /// \p Names, with spaces between, are all that come from shared libraries.
  void addSharedSymbols(llvm::StringRef Names);
  void addCopy(const Call &Copy) { Calls.push_back(Copy); }

  /// Gives \p R its calls. It must have its functions and its link already.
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
