//===- LinkerScript.h - The names in a linker script ------------*- C++ -*-===//
//
// A script can add files to a link and give symbols other values:
//
//   GROUP ( libc.so.6 AS_NEEDED ( -lextra ) )
//   strcmp = my_strcmp;
//
// This finds those names in one pass over the script's tokens, and ignores the
// rest. It does not check the syntax, since the linker will.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_LINKERSCRIPT_H
#define LINKTUNE_LTO_PLAN_LINKERSCRIPT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace linktune {

/// The names point into the script's text.
struct LinkerScript {
  /// Objects, libraries such as -lm, and further scripts.
  std::vector<llvm::StringRef> Files;
  /// Where to search for those.
  std::vector<llvm::StringRef> Folders;
  /// The symbols that it assigns to.
  std::vector<llvm::StringRef> Symbols;
  /// Its names and patterns of sections that begin with ".text.".
  std::vector<llvm::StringRef> TextSections;

  static LinkerScript parse(llvm::StringRef Text);
};

/// The patterns of the symbols that a version script exports. Returns nothing
/// unless the script clearly hides all other symbols, with `local: *`.
std::optional<std::vector<std::string>>
exportsOf(llvm::StringRef VersionScript);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_LINKERSCRIPT_H
