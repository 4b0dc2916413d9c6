//===- Names.h - What stays of a function's name ----------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PROFILE_NAMES_H
#define LINKTUNE_PLUGIN_PROFILE_NAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace linktune {

/// \p Name without anything that a compiler appended to it, all of which begins
/// with a dot.
llvm::StringRef stemOf(llvm::StringRef Name);

/// \p Symbol as the compiler named it, and so as debug information and profiles
/// do. ThinLTO, split LTO units and CFI each add a suffix of their own.
llvm::StringRef plainName(llvm::StringRef Symbol);

/// \p Symbol as the source names it: a plain name without its file's tag.
llvm::StringRef sourceName(llvm::StringRef Symbol);

/// The digits that Clang made from the path of a static function's source file,
/// or nothing.
llvm::StringRef fileTagOf(llvm::StringRef Name);

/// What is the same after a change of parameters, linkage, file or folder: the
/// qualified name, with its template arguments, and which outlined part it is.
std::string familyOf(llvm::StringRef Name);

/// A clone of a function, or code that was split from it, under a name such as
/// f.specialized.1, f.cold or f.resume. It counts lines from the same start.
struct Offshoot {
  llvm::StringRef Parent;
  /// Whether entering it stands for a call of the parent.
  bool IsClone;
};
std::optional<Offshoot> asOffshoot(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_NAMES_H
