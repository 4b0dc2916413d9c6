//===- Command.h - A subcommand of linktune ---------------------*- C++ -*-===//
//
// Each subcommand has a file of its own, which defines one static Command and
// attaches its options to it with cl::sub().
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_COMMAND_H
#define LINKTUNE_TOOLS_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace linktune {

class Command : public llvm::cl::SubCommand {
public:
  /// Does the job, and returns the exit status of the process.
  using Handler = llvm::Expected<int> (*)();

  /// How the arguments are parsed. With TakesAnyArguments, LLVM's parser is
  /// skipped, and the command gets them all from trailingArguments().
  /// HasOwnHelp is the same, but the command also handles --help itself.
  enum Parsing { TakesOptions, TakesAnyArguments, HasOwnHelp };

  /// A command with no \p Description is not listed by --help.
  Command(llvm::StringRef Name, llvm::StringRef Description, Handler Run,
          Parsing How = TakesOptions);

  /// The subcommand that the command line names, or null.
  static const Command *selected();

  /// The arguments after `--`, exactly as they were given. For a command that
  /// parses its own arguments, these are all of them.
  static llvm::ArrayRef<const char *> trailingArguments();

  const Handler Run;
  const Parsing How;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_COMMAND_H
