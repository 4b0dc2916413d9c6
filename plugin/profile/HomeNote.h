//===- HomeNote.h - The binary that a function ran in -----------*- C++ -*-===//
//
// A profile of a program and its shared libraries does not say which binary
// each function was in. The link of one library could then not tell a function
// that was removed from it from a function of another binary. So such a
// recording adds a note (see SizeNote.h) for each function, such as
// `linktune.home:libz.so:9F3C`. It ends in the hash of the function's name.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_HOMENOTE_H
#define LINKTUNE_PLUGIN_PROFILE_HOMENOTE_H

#include "llvm/ADT/StringExtras.h"
#include <optional>

namespace linktune {

struct HomeNote {
  llvm::StringRef Binary;
  uint64_t Function;

  std::string str() const {
    return Prefix.str() + Binary.str() + ':' + llvm::utohexstr(Function);
  }
  static std::optional<HomeNote> parse(llvm::StringRef Name) {
    uint64_t Function = 0;
    if (!Name.consume_front(Prefix) ||
        Name.rsplit(':').second.getAsInteger(16, Function))
      return std::nullopt;
    return HomeNote{Name.rsplit(':').first, Function};
  }

  static constexpr llvm::StringLiteral Prefix = "linktune.home:";
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_HOMENOTE_H
