//===- Compiler.h - The $CC and $CXX of a trial -----------------*- C++ -*-===//
//
// A trial must add flags to a build that it knows nothing about, and learn what
// that build did. So it sets $CC and $CXX to scripts that run `linktune
// try-cc`. That command runs Clang with the trial's configuration file, and
// saves a record of the call in a file. For example, from
//
//   $CC main.o util.o -o app
//
// it saves the arguments, the current folder, the environment, and the build ID
// of app. From these records, the trial knows whether the build used $CC, which
// programs it made, and how to link one of them again.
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

/// Writes two scripts in \p Folder that run Clang with \p Flags, which go in a
/// configuration file beside them. A trial builds with these scripts, and also
/// leaves a pair for the project to keep. They are scripts because $CC must be
/// one word: some builds quote it, and CMake garbles quotes within it.
llvm::Error writeCompilers(llvm::StringRef Folder, const Compilers &Clang,
                           llvm::StringRef Flags);
std::string compilerName(bool IsCXX);
/// A script in the same folder, for $AR. Meson looks only there and on PATH.
constexpr char ArchiverName[] = "llvm-ar";

/// Writes the scripts that $CC and $CXX name. They run `linktune try-cc`, which
/// in turn runs a pair of scripts from writeCompilers().
llvm::Error setUpCompilers(const Workspace &W, const Compilers &Clang,
                           Purpose For, llvm::StringRef Flags);

/// A call of $CC or $CXX that succeeded.
struct CompilerCall {
  /// The call as the build made it, with response files expanded.
  Invocation Command;
  std::string Output;
  /// The output's build ID and the digest of its contents, if this was a link.
  std::string BuildID, Digest;
  FileTime Ended;

  llvm::ArrayRef<std::string> arguments() const {
    return llvm::ArrayRef(Command.Words).drop_front();
  }
  bool has(llvm::StringRef Flag) const {
    return llvm::is_contained(arguments(), Flag);
  }
  /// The input files that the arguments name, including static libraries that
  /// are found through -L and -l.
  std::vector<std::string> inputs() const;
};

/// Returns the calls that were recorded since the last takeCalls(), earliest
/// first, and deletes their records.
std::vector<CompilerCall> takeCalls(const Workspace &W);

/// The folder with the remarks of the optimised link that made \p BuildID.
inline std::string remarksOf(const Workspace &W, llvm::StringRef BuildID) {
  return W.work("remarks/" + BuildID);
}

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_COMPILER_H
