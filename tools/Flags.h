//===- Flags.h - Flags that several subcommands give a build ----*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_FLAGS_H
#define LINKTUNE_TOOLS_FLAGS_H

#include "tools/Installation.h"

namespace linktune {

/// The allocators that a link may take in place of the C library's.
inline constexpr llvm::StringLiteral Allocators[] = {"mimalloc", "jemalloc"};
std::string allocatorFlag(llvm::StringRef Name);

/// Has a link save its remarks in \p Folder. Makes the folder, which the linker
/// would not.
llvm::Error addRemarksFlags(llvm::StringRef Folder, Installation::Flags &Link);

/// Quotes \p Word for a POSIX shell, if it needs it. $(...) does not remove
/// quotes, so a word that can go without must.
std::string shellWord(llvm::StringRef Word);

} // namespace linktune

#endif // LINKTUNE_TOOLS_FLAGS_H
