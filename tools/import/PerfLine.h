//===- PerfLine.h - The fields of a line of `perf script` -------*- C++ -*-===//
//
// perf quotes nothing, any field may be left out, and the names of commands,
// symbols and files may hold spaces. So fields are known by their shapes:
//
//   my app  71/72 [001] 5.250000: 250000 cpu-clock:  55e9e12f f+0xf (/bin/app)
//   command process CPU time      period event       frame
//
// With a call chain the frames follow, one a line, each after a tab. Branch
// records come last.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_PERFLINE_H
#define LINKTUNE_TOOLS_IMPORT_PERFLINE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace linktune::perf {

/// The process ID of a line that does not give one.
constexpr int64_t AnyProcess = -1;

/// `ADDRESS [SYMBOL[+0xOFFSET]] [(PATH)]`
struct Frame {
  uint64_t Address = 0;
  /// Empty if it is unknown, or has no offset.
  llvm::StringRef Symbol = {};
  uint64_t SymbolOffset = 0;
  llvm::StringRef Path = {};
};
std::optional<Frame> parseFrame(llvm::StringRef Text);

/// The first line of a sample, without its branch records.
struct Header {
  int64_t Process = AnyProcess;
  llvm::StringRef Event;
  std::optional<Frame> Leaf;
};
/// With \p ChainFollows, the line holds no frame, and is always accepted.
std::optional<Header> parseHeader(llvm::StringRef Line, bool ChainFollows);

struct Branch {
  Frame From, To;
};
/// Removes the branch records from the end of \p Line. The newest is first.
llvm::SmallVector<Branch, 0> takeBranches(llvm::StringRef &Line);

/// What follows PERF_RECORD_MMAP or PERF_RECORD_MMAP2.
struct Mapping {
  int64_t Process;
  uint64_t Begin, Size, Offset;
  bool IsCode;
  llvm::StringRef BuildID, Path;
};
std::optional<Mapping> parseMapping(llvm::StringRef Text);

} // namespace linktune::perf

#endif // LINKTUNE_TOOLS_IMPORT_PERFLINE_H
