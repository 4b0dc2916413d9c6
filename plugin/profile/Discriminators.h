//===- Discriminators.h - What the plugin tells a recording -----*- C++ -*-===//
//
// Defines what the plugin writes into a program's debug information so that a
// recording can be converted to correct counts.
//
// LLVM packs three numbers into a discriminator:
//
//  - The base tells apart the blocks of one line. A line and a base identify
//    a place in a profile.
//  - The duplication factor is how often the place runs each time that this
//    code does, such as 4 in a loop that was unrolled four times.
//  - The copy identifier is left at zero by LLVM. The plugin writes a CopyTag
//    there, and the conversion of a recording reads it.
//
// Where no instruction can carry a fact, the plugin emits a label in the debug
// information, and encodes the fact in the label's line and name. The code
// calls these labels notes. They are unrelated to the notes in a profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_DISCRIMINATORS_H
#define LINKTUNE_PLUGIN_PROFILE_DISCRIMINATORS_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

/// The base discriminator of code that was merged from several blocks of one
/// line. It is the largest value that can be encoded.
constexpr unsigned MergedBase = 4095;

/// Identifies one of several copies of a place's code. The place's count is the
/// sum over its copies.
struct CopyTag {
  unsigned Identifier = 0;

  /// The last copy is flagged, so that a reader can tell if one is missing.
  static CopyTag numbered(unsigned Index, bool IsLast) {
    return {2 + 2 * Index + IsLast};
  }
  /// For code that does not run as often as any copy, such as a loop's set-up.
  static CopyTag stray() { return {1}; }

  bool isPresent() const { return Identifier != 0; }
  bool isNumbered() const { return Identifier >= 2; }
  unsigned index() const { return Identifier / 2 - 1; }
  bool isLast() const { return Identifier % 2; }
};

/// The prefix of a label whose address counts as code of its line. The
/// discriminator follows, in decimal.
constexpr llvm::StringLiteral CopyLabel = "linktune.copy.";

/// The prefix of a label that records a call on its line. The base
/// discriminator follows, then a dot and the callee's symbol.
constexpr llvm::StringLiteral CallLabel = "linktune.call.";

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_DISCRIMINATORS_H
