//===- Library.h - Calls of the C and C++ libraries -------------*- C++ -*-===//
//
// Classifies the calls of library functions, and tracks which of them Linktune
// has already made faster. Gains.h and Advice.h use both.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LIBRARY_H
#define LINKTUNE_TOOLS_REPORT_LIBRARY_H

#include "tools/report/Report.h"
#include <set>

namespace linktune::report {

/// Whether \p C seems to call the system's C or C++ library.
bool callsRuntime(const Call &C);
/// Whether it calls malloc, operator new or a related function, whichever
/// library defines it.
bool callsAllocator(const Call &C);
/// Whether it converts through a format string or a stream, which costs far
/// more than the conversion itself.
bool callsFormatter(const Call &C);

/// The library calls that the passes of docs/internals/runtime.md sped up,
/// collected from those passes' remarks.
class Shortcuts {
public:
  void add(llvm::StringRef RemarkName, const Call &At);
  /// Records in \p C, which is one copy of a call, what was done for it.
  void apply(Call &C) const;

private:
  using Place = std::tuple<unsigned, unsigned, unsigned, llvm::StringRef,
                           llvm::StringRef>;
  static Place placeOf(const Call &C) {
    return {C.Module, C.Line, C.Column, C.File, C.Callee};
  }

  std::set<Place> FastPaths, InlinedRuntimes;
  /// A module binds all its calls of a function, or none.
  std::set<std::pair<unsigned, llvm::StringRef>> Bound;
  bool HasFreeLists = false;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LIBRARY_H
