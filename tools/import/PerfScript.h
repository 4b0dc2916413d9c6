//===- PerfScript.h - The text that `perf script` prints --------*- C++ -*-===//
//
// Parses the text and adds up its samples, whichever fields it has. It opens no
// binary, so an address that cannot be resolved from the text alone is passed
// on as it was given. Placement.h resolves those.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_PERFSCRIPT_H
#define LINKTUNE_TOOLS_IMPORT_PERFSCRIPT_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace linktune {

struct PerfScript {
  static constexpr size_t MaxLineBytes = 1 << 20;
  /// The number for code whose file the text does not name.
  static constexpr unsigned UnnamedFile = 0;

  struct File {
    std::string Path;
    /// In hex. Empty if it is not known.
    std::string BuildID;
  };

  /// A distinct address that appears in the text.
  struct Site {
    enum AddressKind : uint8_t {
      FileOffset,
      /// A run-time address, in a process whose mappings the text does not
      /// show.
      RunTime,
      /// A frame of a call chain, which perf usually prints as an offset.
      Either
    };
    unsigned File;
    AddressKind Kind;
    uint64_t Address;
    /// The process that the address belongs to, unless it is a file offset.
    int64_t Process = 0;
    /// The symbol that perf found for it, if any.
    std::string Symbol = {};
    uint64_t SymbolOffset = 0;
    /// How many samples without branch records were taken here.
    uint64_t Samples = 0;
  };

  std::vector<File> Files{1};
  std::vector<Site> Sites;
  /// For neighbours in a call chain, by the caller's site and the callee's.
  llvm::DenseMap<std::pair<unsigned, unsigned>, uint64_t> Calls;
  /// For neighbours in a branch record, by three sites: code ran from the first
  /// to the second, and jumped to the third.
  llvm::DenseMap<std::tuple<unsigned, unsigned, unsigned>, uint64_t> Runs;

  uint64_t TimerSamples = 0, BranchSamples = 0;
  /// Samples that were skipped because they have no address.
  uint64_t EmptySamples = 0;
  /// Samples that were skipped because their event does not measure time, by
  /// event.
  std::map<std::string, uint64_t> OtherEvents;
  /// The lines that were not understood, and the number of the first.
  uint64_t BadLines = 0, FirstBadLine = 0;
};

/// Fails if \p Text holds no sample that a profile can be made from.
llvm::Expected<PerfScript> parsePerfScript(llvm::StringRef Text);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_PERFSCRIPT_H
