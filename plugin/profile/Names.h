//===- Names.h - Takes function names apart ---------------------*- C++ -*-===//
//
// Compilers and linkers decorate a function's name, and the decorations differ
// between builds. These helpers find the parts that stay the same. The stem of
// a name is the part before any suffix, so `f.llvm.123` has the stem `f`.
//
// The name of a static function ends in a tag, which is a hash of its source
// file's path. In C, `static int next(long)` has one of these spellings:
//
//   _ZL4nextu1C.__uniq.N   from Linktune, which does not see the parameters
//   _ZL4nextl.__uniq.N     from Clang's -funique-internal-linkage-names
//   next.__uniq.N          from compilers that tag a name and do not mangle it
//
// The first is called the C spelling. It demangles as next(C), so that a
// debugger finds it as `next`, and no C++ function is mangled like it. It
// matches either of the others. Those do not match each other, so overloads
// stay apart.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_NAMES_H
#define LINKTUNE_PLUGIN_PROFILE_NAMES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/Demangle.h"
#include <optional>
#include <string>

namespace linktune {

/// \p Name without the suffixes that a compiler appended to it. Each begins
/// with a dot.
llvm::StringRef stemOf(llvm::StringRef Name);

/// \p Symbol as the compiler named it, which is the name in debug information
/// and profiles. This removes the suffixes of ThinLTO, split LTO units and CFI.
llvm::StringRef plainName(llvm::StringRef Symbol);

/// \p Symbol as the source names it: a plain name without its file's tag.
llvm::StringRef sourceName(llvm::StringRef Symbol);

/// Calls \p Use with the parts of \p Name, on a stack that is large enough for
/// them. Returns false if it is not a mangled name of C++, or is too long.
bool parseMangled(
    llvm::StringRef Name,
    llvm::function_ref<void(const llvm::ItaniumPartialDemangler &)> Use);

/// Copies and frees a string that the demangler allocated. It may be null.
std::string adoptDemangled(char *Text);

/// Whether \p Name is the mangled name of a function in namespace std.
bool isInNamespaceStd(llvm::StringRef Name);

/// The source name, demangled as C, C++ or Rust.
std::string demangled(llvm::StringRef Symbol);

/// The digits of a static function's file tag, or an empty string.
llvm::StringRef fileTagOf(llvm::StringRef Name);

/// The name of a static function at file scope, which C could have declared.
struct StaticName {
  /// As in the source.
  llvm::StringRef Identifier;
  /// The name's stem, and the rest of it, which begins with the tag.
  llvm::StringRef Stem, Suffix;

  static std::optional<StaticName> parse(llvm::StringRef Name);
  bool isMangled() const { return Stem != Identifier; }
  bool hasCSpelling() const;
};

/// The stem that Linktune gives to a static C function.
std::string cSpellingOf(llvm::StringRef Identifier);

/// Returns a key that survives a change of parameters, linkage, file or folder.
/// It is the qualified name with its template arguments, and any suffix that
/// names an outlined part. Functions with the same key are a family.
std::string familyOf(llvm::StringRef Name);

/// A clone of a function, or code that was split from it, under a name such as
/// f.specialized.1, f.cold or f.resume. Its line offsets are relative to the
/// parent's first line.
struct Offshoot {
  llvm::StringRef Parent;
  /// Whether a call of it counts as a call of the parent.
  bool IsClone;
};
std::optional<Offshoot> asOffshoot(llvm::StringRef Name);

/// Appended to a constant's name to name its carrier. See CarriersPass.h.
inline constexpr llvm::StringLiteral CarrierSuffix = ".linktune.carrier";

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_NAMES_H
