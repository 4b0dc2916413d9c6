//===- ProfileFile.h - Loads and validates a profile ------------*- C++ -*-===//
//
// LLVM's readers trust their input. A byte order mark silently loses the first
// function, and a tab silently joins two call targets. A flipped bit makes them
// read past the end, and a file of the wrong kind is only "unrecognized". So
// every profile goes through these functions first. They identify the format,
// and hand the file to TextProfile.h or BinaryProfile.h to be checked.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_PROFILEFILE_H
#define LINKTUNE_PLUGIN_PROFILE_PROFILEFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace linktune {

/// How deep inlined calls or calling contexts may nest. LLVM recurses on it.
constexpr unsigned MaxInlineDepth = 1000;

/// How large a profile may be, with its sections uncompressed.
constexpr uint64_t MaxProfileBytes = 1 << 30;

/// Reads a file or a pipe into memory, unless it is too large.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
loadProfileFile(llvm::StringRef Path);

/// Returns the contents of \p File in a form that LLVM's readers cannot
/// misread, with the same line numbers, or says what is wrong with it.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
cleanProfileFile(std::unique_ptr<llvm::MemoryBuffer> File);

/// Whether \p File is a sample profile. One in a binary format may be damaged.
bool isSampleProfile(const llvm::MemoryBuffer &File);

/// The errors that all formats share.
llvm::Error noSamplesError();
llvm::Error damagedError(const llvm::Twine &Cause);
llvm::Error tooDeepError();
llvm::Error tooLargeError();

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_PROFILEFILE_H
