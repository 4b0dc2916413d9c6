//===- Compiler.h - The $CC and $CXX of a trial -----------------*- C++ -*-===//
//
// Each is a script that runs `linktune try-cc`. That runs Clang with the
// trial's configuration file, and keeps a note of the call. From the notes, a
// trial knows whether the build obeyed $CC, which programs it made, and how to
// link one of them again.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_COMPILER_H
#define LINKTUNE_TOOLS_TRY_COMPILER_H

#include "tools/try/Workspace.h"

namespace linktune::trial {

/// The paths of Clang's drivers.
struct Compilers {
  std::string C, CXX;
};

enum class Purpose { Baseline, Recording, Optimised };

/// Writes two scripts in \p Folder, which run Clang with a configuration file
/// there that holds \p Flags. A trial builds with these, and leaves them for
/// the project to keep. They are scripts because $CC must be one word: some
/// builds quote it, and CMake garbles quotes within it.
llvm::Error writeCompilers(llvm::StringRef Folder, const Compilers &Clang,
                           llvm::StringRef Flags);
std::string compilerName(bool IsCXX);

/// Makes $CC and $CXX run such scripts.
llvm::Error setUpCompilers(const Workspace &W, const Compilers &Clang,
                           Purpose For, llvm::StringRef Flags);

/// A call of $CC or $CXX that succeeded.
struct CompilerCall {
  /// The call as the build made it, with response files expanded.
  Invocation Command;
  std::string Output;
  /// Those of the output, if the call was a link.
  std::string BuildID, Digest;
  FileTime Ended;

  llvm::ArrayRef<std::string> arguments() const {
    return llvm::ArrayRef(Command.Words).drop_front();
  }
  bool has(llvm::StringRef Flag) const {
    return llvm::is_contained(arguments(), Flag);
  }
  /// The files that the arguments name, also by -L and -l, other than the
  /// output.
  std::vector<std::string> inputs() const;
};

/// The calls since this was last asked, the earliest first.
std::vector<CompilerCall> takeCalls(const Workspace &W);

/// Where the remarks of an optimised link are.
inline std::string remarksOf(const Workspace &W, llvm::StringRef BuildID) {
  return W.work("remarks/" + BuildID);
}

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_COMPILER_H
