//===- Discriminators.h - What the plugin tells a recording -----*- C++ -*-===//
//
// LLVM packs three numbers into a discriminator. The base tells the blocks of
// one line apart, and with the line it makes a place in a profile. The
// duplication factor is how often the place runs each time that this code does.
// LLVM leaves the third, the copy identifier, at zero. The plugin writes a
// CopyTag there, and the conversion of a recording reads it.
//
// What no instruction can carry goes in a note: a label in the debug
// information, whose line and name say it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_DISCRIMINATORS_H
#define LINKTUNE_PLUGIN_PROFILE_DISCRIMINATORS_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

/// The base of code that was merged from several blocks of one line. It is the
/// largest that there is room for.
constexpr unsigned MergedBase = 4095;

/// Which copy of its place some code is. The copies' counts add up.
struct CopyTag {
  unsigned Identifier = 0;

  /// The last is flagged, so that a reader can tell if one is missing.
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

/// Begins a note whose address counts as code of its line. The discriminator
/// follows, in decimal.
constexpr llvm::StringLiteral CopyNote = "linktune.copy.";

/// Begins a note of a call on its line. The base discriminator follows, then a
/// dot and the callee's symbol.
constexpr llvm::StringLiteral CallNote = "linktune.call.";

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_DISCRIMINATORS_H
