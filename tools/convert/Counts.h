//===- Counts.h - Execution counts on machine code --------------*- C++ -*-===//
//
// The input of the conversion to a profile. Code is identified by file and
// offset, so counts from different processes and load addresses add up.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_COUNTS_H
#define LINKTUNE_TOOLS_CONVERT_COUNTS_H

#include "plugin/profile/ValueNote.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace linktune {

/// A binary's number in the BinaryTable in the high bits, and an offset in that
/// file in the low bits.
using CodeAddress = uint64_t;
constexpr unsigned OffsetBits = 40;

inline uint64_t offsetOf(CodeAddress A) {
  return A & ((uint64_t(1) << OffsetBits) - 1);
}
inline unsigned binaryOf(CodeAddress A) { return A >> OffsetBits; }
inline CodeAddress makeCodeAddress(unsigned Binary, uint64_t Offset) {
  return uint64_t(Binary) << OffsetBits | offsetOf(Offset);
}

/// How control leaves a block. Direct covers falling through.
enum class Transfer : uint8_t { Direct, Conditional, Indirect, Call, Return };

/// Instructions that run in a row. Blocks may overlap.
struct Block {
  CodeAddress Begin;
  /// The offsets from Begin of the last instruction's start and end.
  uint16_t Last, Size;
  Transfer Exit;

  CodeAddress last() const { return Begin + Last; }
  CodeAddress end() const { return Begin + Size; }
  bool hasFixedTargets() const {
    return Exit == Transfer::Direct || Exit == Transfer::Conditional;
  }
};

/// A block ran Count times and went on to To.
struct Edge {
  Block From;
  CodeAddress To;
  uint64_t Count;
};

/// Those of the sorted \p Edges whose blocks start in [\p Begin, \p End).
llvm::ArrayRef<Edge> edgesFrom(llvm::ArrayRef<Edge> Edges, CodeAddress Begin,
                               CodeAddress End);
/// Those of the sorted \p Edges whose blocks are in \p Binary.
llvm::ArrayRef<Edge> edgesFrom(llvm::ArrayRef<Edge> Edges, unsigned Binary);

/// The values that look-ahead's probes saw, keyed by the address of the probed
/// instruction's last byte.
using SeenValues = std::map<CodeAddress, ValueCounts>;

/// Numbers the files that code ran from.
class BinaryTable {
public:
  /// The number for code that no file holds: the vDSO, and a JIT's.
  static constexpr unsigned NoFile = 0;

  /// A file that has been rewritten gets a new number.
  unsigned add(llvm::StringRef Path);

  unsigned size() const { return Files.size(); }
  llvm::StringRef path(unsigned Binary) const { return Files[Binary].first; }

  /// Where the file is or was, even if the path is that of a descriptor.
  std::string realPath(unsigned Binary) const;

  /// Whether the path still holds the file that was added.
  bool isUnchanged(unsigned Binary) const;

private:
  /// Each file's path, and its inode, size and time of change.
  std::vector<std::pair<std::string, std::array<uint64_t, 3>>> Files{1};
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_COUNTS_H
