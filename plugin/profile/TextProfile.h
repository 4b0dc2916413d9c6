//===- TextProfile.h - Makes a text profile safe to read --------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_PROFILE_TEXTPROFILE_H
#define LINKTUNE_PLUGIN_PROFILE_TEXTPROFILE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Returns \p Text without what editors add, line for line, or the first line
/// that LLVM's reader would take for something else. If the counts are so large
/// that their sums could overflow, all are divided by one power of ten.
llvm::Expected<llvm::SmallString<0>> cleanTextProfile(llvm::StringRef Text);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_TEXTPROFILE_H
