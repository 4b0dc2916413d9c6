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

/// Returns "PATH=...", with \p Folders in front of the current PATH.
std::string pathWith(llvm::ArrayRef<std::string> Folders);

/// Returns a null-terminated array for execve, which points into \p Strings.
std::vector<char *> pointersTo(llvm::ArrayRef<std::string> Strings);

/// Writes an executable shell script, unless an identical one is already there.
llvm::Error writeScript(llvm::StringRef Path, const llvm::Twine &Body);

// The functions below look for the program, the first of \p Words, on PATH.

/// Runs a program and returns its exit status. It fails if the program cannot
/// start, or is killed. \p Redirects and \p SecondsToWait are as for
/// llvm::sys::ExecuteAndWait.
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

/// Runs a program, and returns its exit status and its standard output.
llvm::Expected<Capture>
captureProgram(llvm::ArrayRef<std::string> Words, Errors Stream,
               llvm::ArrayRef<std::string> Settings = {});

/// Runs a program that must succeed, and returns its standard output, which may
/// be large. If the program fails, its standard error goes into the error.
/// Otherwise that is copied to this process's standard error.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
outputOf(llvm::ArrayRef<std::string> Words);

/// Runs the program in place of this one, and so returns only on failure.
llvm::Error becomeProgram(llvm::ArrayRef<std::string> Words,
                          llvm::ArrayRef<std::string> Settings = {});

} // namespace linktune

#endif // LINKTUNE_TOOLS_PROCESS_H
