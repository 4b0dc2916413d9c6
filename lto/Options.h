//===- Options.h - The plugin's command-line options ------------*- C++ -*-===//
//
// Options become a struct here, once. No pass reads a global, and no setting
// comes from the environment, which the ThinLTO cache cannot see.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_OPTIONS_H
#define LINKTUNE_LTO_OPTIONS_H

#include <string>

namespace linktune {

struct Options {
  /// The profile for passes that opt runs. A link or a compile has its own.
  std::string ProfilePath;

  /// The parts that -linktune-disable has left on.
  bool Summary = true;

  static Options fromCommandLine();
};

/// Gives some of LLVM's own options the values that suit a sample profile,
/// unless the user has set them. They are global, so call it before any pass.
void setLLVMDefaultsForSamples();

} // namespace linktune

#endif // LINKTUNE_LTO_OPTIONS_H
