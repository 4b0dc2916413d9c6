//===- CodeMap.h - Which file's code a process has where --------*- C++ -*-===//
//
// Translates the run-time addresses of one process into files and offsets.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TIMER_CODEMAP_H
#define LINKTUNE_TOOLS_RECORD_TIMER_CODEMAP_H

#include "tools/convert/Counts.h"

namespace linktune {

class CodeMap {
public:
  /// Maps [\p Begin, \p End) to the code that starts at \p First, replacing any
  /// earlier mapping there. \p First may be code that has no file.
  void map(uint64_t Begin, uint64_t End, CodeAddress First);

  /// Zero if no file's code is at \p Address.
  CodeAddress find(uint64_t Address) const;

private:
  struct Range {
    uint64_t Begin;
    CodeAddress First;
  };
  /// Keyed by end address. None overlap.
  std::map<uint64_t, Range> Ranges;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TIMER_CODEMAP_H
