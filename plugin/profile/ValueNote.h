//===- ValueNote.h - Values that a recording saw ----------------*- C++ -*-===//
//
// A sample profile counts lines. It cannot say which way a conditional move
// went, or how long a copy was. So a recording adds notes (see SizeNote.h) that
// do:
//
//   linktune.seen:e:12,90210:5C1F0E6A8B7D2C43/9AB04C1E77D3F215
//
// The fields are the Measure, the counts, and the hashes of the instruction's
// place and of the calls through which it was inlined. This note says that a
// conditional move's operands were unequal 12 times, and equal 90,210 times.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_VALUENOTE_H
#define LINKTUNE_PLUGIN_PROFILE_VALUENOTE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace linktune {

/// What was counted at an instruction.
enum class Measure : char {
  /// How often a conditional move's operands were not equal, and were.
  Equal = 'e',
  /// How often its first operand was above the second, and was below. Equal
  /// ones count as one or the other.
  Below = 'b',
  /// How often a call that copies, fills or compares had a length in each
  /// class.
  Length = 'n',
};

/// The longest length in each class. One more class holds the rest.
inline constexpr uint64_t LengthClassEnds[] = {0, 3, 7, 16, 32, 64};

struct ValueCounts {
  explicit ValueCounts(Measure Kind)
      : Kind(Kind),
        Counts(Kind == Measure::Length ? std::size(LengthClassEnds) + 1 : 2) {}

  Measure Kind;
  llvm::SmallVector<uint64_t, 2> Counts;
};

struct ValueNote {
  ValueCounts Seen;
  /// The instruction's place, and then those of the inlined calls around it.
  llvm::SmallVector<uint64_t> Places;

  /// \p Base is the base discriminator.
  static uint64_t hashPlace(llvm::StringRef Function, uint32_t LineOffset,
                            uint32_t Base);

  std::string str() const;
  /// Nothing if \p Name is not a whole note.
  static std::optional<ValueNote> parse(llvm::StringRef Name);

  static constexpr llvm::StringLiteral Prefix = "linktune.seen:";
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_VALUENOTE_H
