//===- CommandLine.h - A command that a job runs ----------------*- C++ -*-===//
//
// A job has to read and change a few flags of a `clang -cc1` command. Clang's
// driver always spells each of those in one way: the output is `-o FILE`, and
// the index is `-fthinlto-index=FILE`. So they can be found by their text,
// without a table of all Clang's options.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_BACKEND_COMMANDLINE_H
#define LINKTUNE_TOOLS_BACKEND_COMMANDLINE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace linktune::backend {

struct CommandLine {
  /// The program, and then its arguments.
  std::vector<std::string> Words;

  /// Takes one command, as `clang -###` quotes it, from the front of \p Text.
  static CommandLine consume(llvm::StringRef &Text);
  void print(llvm::raw_ostream &OS) const;

  bool isCC1() const { return Words.size() > 1 && Words[1] == "-cc1"; }

  /// Returns the rest of the last word that starts with \p Prefix, if any.
  std::string joinedValue(llvm::StringRef Prefix) const;
  /// The word after the last \p Flag, or null.
  std::string *valueAfter(llvm::StringRef Flag);
  /// Removes each \p Flag, and the word after it, if that word \p Matches.
  void removeWithValue(llvm::StringRef Flag,
                       llvm::function_ref<bool(llvm::StringRef)> Matches);

  /// Runs the command with \p Variables, each NAME=VALUE, added to the
  /// environment. Its messages go to \p Log, if that is given. Returns whether
  /// it succeeded, or an error if it could not start or was killed.
  llvm::Expected<bool>
  execute(llvm::ArrayRef<std::string> Variables = {},
          std::optional<llvm::StringRef> Log = std::nullopt) const;
};

} // namespace linktune::backend

#endif // LINKTUNE_TOOLS_BACKEND_COMMANDLINE_H
