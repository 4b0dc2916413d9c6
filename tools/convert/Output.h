//===- Output.h - Writing a file in one step --------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CONVERT_OUTPUT_H
#define LINKTUNE_TOOLS_CONVERT_OUTPUT_H

#include "llvm/Support/Error.h"

namespace linktune {

/// Call this before LLVM is asked to remove a file at a fatal signal. By itself
/// it would also handle the signals that are ignored, as under `nohup`, and the
/// programs that this one runs would no longer ignore them.
void installSignalHandlers();

/// Gives \p Write a descriptor for \p Path, or for standard output if that is
/// "-". A regular file is replaced in one step. Unlike llvm::writeToOutput(),
/// it replaces no pipe, device or symbolic link, and keeps the old file when
/// the disk is full. An error names the path.
llvm::Error writeOutputFD(llvm::StringRef Path,
                          llvm::function_ref<llvm::Error(int FD)> Write);

/// The same, with a stream.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// Flushes \p OS, and takes its error, which would otherwise be fatal.
llvm::Error finishStream(llvm::raw_fd_ostream &OS);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_OUTPUT_H
