//===- SizeNote.h - A program's size, in its profile ------------*- C++ -*-===//
//
// The inlining budget is a share of the program's size, and the profile is all
// that every back end can see of the program. LLVM's formats have no field for
// that size. But their list of symbols, which is meant for the functions that
// never ran, accepts any string, and merging keeps it. A string that Linktune
// stores there is called a note. A recording adds one of this kind for each
// binary, such as `linktune.text:app:279121`.
//
// docs/reference/profiles.md lists all the notes.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_SIZENOTE_H
#define LINKTUNE_PLUGIN_PROFILE_SIZENOTE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace linktune {

struct SizeNote {
  /// The name of the binary's file, without its folder.
  llvm::StringRef Binary;
  uint64_t Bytes;

  std::string str() const {
    return Prefix.str() + Binary.str() + ':' + std::to_string(Bytes);
  }
  static std::optional<SizeNote> parse(llvm::StringRef Name) {
    uint64_t Bytes = 0;
    if (!Name.consume_front(Prefix) ||
        Name.rsplit(':').second.getAsInteger(10, Bytes))
      return std::nullopt;
    return SizeNote{Name.rsplit(':').first, Bytes};
  }

  static constexpr llvm::StringLiteral Prefix = "linktune.text:";
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SIZENOTE_H
