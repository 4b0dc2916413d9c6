//===- Help.h - What --help prints ------------------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_HELP_H
#define LINKTUNE_TOOLS_HELP_H

#include "tools/Command.h"

namespace linktune {

/// Lists the subcommands, and shows the usual order in which to use them.
void printOverview(llvm::ArrayRef<const Command *> Commands);

/// Prints the usage of one subcommand, its options and examples.
void printHelp(const Command &C);

} // namespace linktune

#endif // LINKTUNE_TOOLS_HELP_H
