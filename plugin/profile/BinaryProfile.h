//===- BinaryProfile.h - Checks a binary profile's structure ----*- C++ -*-===//
//
// LLVM's binary readers trust the file. They allocate as much as it asks for,
// recurse as deep as it nests, and at some faults stop as if they had reached
// the end. For example, a damaged count of names can make a reader ask for
// gigabytes.
//
// These functions walk a file before LLVM does, and check each length, index
// and depth against the bytes that are there. They build no records. A file
// that they accept is safe to give to LLVM. The cost is one pass over the
// uncompressed file, and a sort of its index of functions.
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
