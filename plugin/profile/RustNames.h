//===- RustNames.h - The parts of a Rust symbol -----------------*- C++ -*-===//
//
// rustc has two manglings. For `sum` of `S<u32>`, in the crate m, they give
//
//   legacy   _ZN1m10S$LT$T$GT$3sum17habd62fe4ede4ef77E   m::S<T>::sum
//   v0       _RNvMCs8HDTMX3lKSP_1mINtB2_1SmE3sumB2_      <m::S<u32>>::sum
//
// Both contain a hash of the crate's version, features and compiler. The text
// on the right is the function's path, which does not depend on that hash.
//
// A legacy symbol contains neither generic arguments nor the number of a
// closure. Only the function's name in the debug information does, as in
// `sum<u32>` or `{closure#2}`. A digest of that name is called the function's
// instance, and a recording saves it in a note.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_RUSTNAMES_H
#define LINKTUNE_PLUGIN_PROFILE_RUSTNAMES_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace linktune {

/// The length of the legacy symbol that \p Name begins with, or zero. Unlike
/// any other symbol, it may have dots.
size_t legacyRustLength(llvm::StringRef Name);

/// Whether \p Name seems to be in one of the manglings. This is quick.
bool isRustName(llvm::StringRef Name);

/// Returns the path of \p Symbol, without any suffix, or nothing if it is not a
/// Rust symbol.
std::optional<std::string> rustPath(llvm::StringRef Symbol);

/// Leaves out generic arguments, and the trait that a method belongs to:
/// `<a::B<u8> as c::D>::e::<u8>` gives `a::B::e`.
std::string shortRustPath(llvm::StringRef Path);

/// The first crate that the path of \p Symbol names, or nothing.
std::string rustCrate(llvm::StringRef Symbol);

/// Returns the function's instance. It is zero unless \p Symbol is a legacy
/// one, and \p DebugName names a generic or a closure.
uint64_t rustInstance(llvm::StringRef Symbol, llvm::StringRef DebugName);

/// A note (see SizeNote.h) that gives a function's instance, such as
/// `linktune.instance:9F3C:41D0`.
struct InstanceNote {
  /// The hash of the function's name, without any suffix.
  uint64_t Function, Instance;

  std::string str() const;
  static std::optional<InstanceNote> parse(llvm::StringRef Name);

  static constexpr llvm::StringLiteral Prefix = "linktune.instance:";
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_RUSTNAMES_H
