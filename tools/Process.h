//===- Process.h - Runs other programs, and waits for them ------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_PROCESS_H
#define LINKTUNE_TOOLS_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>
#include <vector>

namespace linktune {

/// This process's environment, with \p Settings of the form NAME=VALUE.
std::vector<std::string> environmentWith(llvm::ArrayRef<std::string> Settings);

/// The setting of PATH that has \p Folders before the present ones.
std::string pathWith(llvm::ArrayRef<std::string> Folders);

/// A list for execve, which lasts as long as \p Strings does.
std::vector<char *> pointersTo(llvm::ArrayRef<std::string> Strings);

/// Writes a shell script that can be run, unless it is there already.
llvm::Error writeScript(llvm::StringRef Path, const llvm::Twine &Body);

// For all that follow, the first of \p Words is looked for on PATH.

/// Gives the exit status. It fails if the program cannot start, or is killed.
/// \p Redirects and \p SecondsToWait are as for llvm::sys::ExecuteAndWait.
llvm::Expected<int>
runProgram(llvm::ArrayRef<std::string> Words,
           llvm::ArrayRef<std::string> Settings = {},
           llvm::ArrayRef<std::optional<llvm::StringRef>> Redirects = {},
           unsigned SecondsToWait = 0);

struct Capture {
  int Status;
  std::string Text;
};
enum class Errors { Shown, Hidden };

/// The same, with what the program writes on its standard output.
llvm::Expected<Capture>
captureProgram(llvm::ArrayRef<std::string> Words, Errors Stream,
               llvm::ArrayRef<std::string> Settings = {});

/// What a program that must succeed writes there, which may be a great deal. If
/// it fails, the error has its messages; otherwise they are passed on.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
outputOf(llvm::ArrayRef<std::string> Words);

/// Runs the program in place of this one, and so returns only on failure.
llvm::Error becomeProgram(llvm::ArrayRef<std::string> Words,
                          llvm::ArrayRef<std::string> Settings = {});

} // namespace linktune

#endif // LINKTUNE_TOOLS_PROCESS_H
