//===- TextProfile.h - Makes a text profile safe to read --------*- C++ -*-===//
//
// Normalises a text profile, and rejects what LLVM's reader would silently
// misread. TextProfile.cpp describes the format and the method.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_TEXTPROFILE_H
#define LINKTUNE_PLUGIN_PROFILE_TEXTPROFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Returns \p Text without byte order marks, comments, stray blanks and the
/// like, keeping its line numbers. Fails at the first line that LLVM's reader
/// would misread. If the counts are so large that their sums could overflow,
/// all are divided by one power of ten.
llvm::Expected<llvm::SmallString<0>> cleanTextProfile(llvm::StringRef Text);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_TEXTPROFILE_H
