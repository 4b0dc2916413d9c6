//===- BinaryProfile.h - Checks a binary profile's structure ----*- C++ -*-===//
//
// LLVM's binary readers allocate what a file asks for, recurse as deep as it
// says, and stop at some faults as if they had finished. These functions walk a
// file first, keeping nothing of it. What they accept is safe to give to LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_BINARYPROFILE_H
#define LINKTUNE_PLUGIN_PROFILE_BINARYPROFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// \p Bytes must start with the magic number of the format.
llvm::Error checkExtBinaryProfile(llvm::StringRef Bytes);
llvm::Error checkRawBinaryProfile(llvm::StringRef Bytes);
llvm::Error checkGCCProfile(llvm::StringRef Bytes);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_BINARYPROFILE_H
