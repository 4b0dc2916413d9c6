//===- Text.h - Helpers for the text of messages ----------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_SUPPORT_TEXT_H
#define LINKTUNE_TOOLS_SUPPORT_TEXT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace linktune {

/// "1 function" or "1,024 functions". The plural of \p Noun must be regular.
std::string counted(uint64_t Number, llvm::StringRef Noun);

/// The name that Debian gives to one of this LLVM's tools. The plain name may
/// be missing, or an older version's.
std::string llvmTool(llvm::StringRef Name);

/// \p Text with its control characters replaced, so that it is safe to print to
/// a terminal.
std::string printable(llvm::StringRef Text);

} // namespace linktune

#endif // LINKTUNE_TOOLS_SUPPORT_TEXT_H
