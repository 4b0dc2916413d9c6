//===- Library.h - Calls of the C and C++ libraries -------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_LIBRARY_H
#define LINKTUNE_TOOLS_REPORT_LIBRARY_H

#include "tools/report/Report.h"
#include <set>

namespace linktune::report {

/// Whether \p C seems to call the system's C or C++ library.
bool callsRuntime(const Call &C);
/// Whether it calls malloc, operator new or one of their kin, whoever's it is.
bool callsAllocator(const Call &C);
/// Whether it converts through a format string or a stream, which costs far
/// more than the conversion itself.
bool callsFormatter(const Call &C);

/// What the passes of docs/internals/runtime.md did, which they say in remarks of their
/// own.
class Shortcuts {
public:
  void add(llvm::StringRef RemarkName, const Call &At);
  /// Notes in one copy of a call what was done for it.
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
