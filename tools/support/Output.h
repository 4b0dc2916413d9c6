//===- Output.h - Writing a file in one step --------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_SUPPORT_OUTPUT_H
#define LINKTUNE_TOOLS_SUPPORT_OUTPUT_H

#include "llvm/Support/Error.h"

namespace linktune {

/// Installs LLVM's signal handlers, but leaves ignored signals ignored. Call
/// this before asking LLVM to remove a file at a fatal signal. Otherwise LLVM
/// would also handle signals that are ignored, as under `nohup`, and child
/// processes would not inherit them as ignored.
void installSignalHandlers();

/// What to do with an output that is a symbolic link to a regular file.
enum class Links { Follow, Replace };

/// Gives \p Write a descriptor for \p Path, or for standard output if that is
/// "-". A regular file is replaced in one step. Unlike llvm::writeToOutput(),
/// it replaces no pipe or device, follows a symbolic link, and keeps the old
/// file when the disk is full. An error names the path.
llvm::Error writeOutputFD(llvm::StringRef Path,
                          llvm::function_ref<llvm::Error(int FD)> Write,
                          Links How = Links::Follow);

/// The same, with a stream.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// The same, with the whole text.
llvm::Error writeOutput(llvm::StringRef Path, llvm::StringRef Text,
                        Links How = Links::Follow);

/// Flushes \p OS, and takes its error, which would otherwise be fatal.
llvm::Error finishStream(llvm::raw_fd_ostream &OS);

} // namespace linktune

#endif // LINKTUNE_TOOLS_SUPPORT_OUTPUT_H
