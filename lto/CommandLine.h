//===- CommandLine.h - The plugin's command-line options --------*- C++ -*-===//

#ifndef LINKTUNE_LTO_COMMANDLINE_H
#define LINKTUNE_LTO_COMMANDLINE_H

#include "lto/plan/Options.h"

namespace linktune {

/// The options as they have been parsed.
Options parsedOptions();

} // namespace linktune

#endif // LINKTUNE_LTO_COMMANDLINE_H
