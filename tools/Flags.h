//===- Flags.h - Flags that several subcommands give a build ----*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_FLAGS_H
#define LINKTUNE_TOOLS_FLAGS_H

#include "tools/Installation.h"

namespace linktune {

/// The allocators that a link may take in place of the C library's.
inline constexpr llvm::StringLiteral Allocators[] = {"mimalloc", "jemalloc"};
/// Fails unless \p Name, the value of --allocator, is one of those or is empty.
llvm::Error checkAllocator(llvm::StringRef Name);
std::string allocatorFlag(llvm::StringRef Name);

/// Adds to \p Link the flags that save its remarks in \p Folder. It also
/// creates the folder, because the linker would not.
llvm::Error addRemarksFlags(llvm::StringRef Folder, Installation::Flags &Link);

/// The flags for each of rustc's compiles. The linker generates the machine
/// code, so rustc cannot split the debug information.
inline constexpr llvm::StringLiteral RustCompileFlags[] = {
    "-Clinker-plugin-lto", "-Csplit-debuginfo=off"};
/// The lowest debug level that has the symbol names of inlined functions.
inline constexpr llvm::StringLiteral RustDebugInfo = "-Cdebuginfo=1";
/// Makes rustc show what the linker prints, which it otherwise hides. With -W
/// in place of --force-warn, a mere note would fail a crate that denies
/// warnings.
inline constexpr llvm::StringLiteral RustLinkMessages =
    "--force-warn=linker-messages";

/// The flags that make rustc link with \p Clang, its LLD and the plugin.
llvm::Expected<Installation::Flags> rustLinkerFlags(const Installation &Files,
                                                    llvm::StringRef Clang);
/// Wraps \p Flags so that rustc passes them on to that Clang.
Installation::Flags asRustLinkFlags(llvm::ArrayRef<std::string> Flags);

/// Quotes \p Word for a POSIX shell, but only if it needs it. The shell does
/// not remove quotes from the result of $(...), so needless ones would break
/// it.
std::string shellWord(llvm::StringRef Word);

} // namespace linktune

#endif // LINKTUNE_TOOLS_FLAGS_H
