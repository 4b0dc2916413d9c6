//===- Arguments.h - The command line of cargo linktune ---------*- C++ -*-===//
//
// Separates Linktune's options from Cargo's. Any option that is not Linktune's
// must go to Cargo exactly as it was given. LLVM's option parser cannot do
// that, so it is not used.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CARGO_ARGUMENTS_H
#define LINKTUNE_TOOLS_CARGO_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace linktune::cargo {

using Words = std::vector<std::string>;

/// Returns the values of the option \p Name in \p All, whether they are written
/// as `--name=value` or `--name value`. For a short name such as -C, `-Cvalue`
/// is accepted too.
std::vector<llvm::StringRef> valuesOf(llvm::ArrayRef<std::string> All,
                                      llvm::StringRef Name);

struct Arguments {
  static llvm::Expected<Arguments> parse(llvm::ArrayRef<const char *> Given);
  static void printHelp();

  /// The subcommand, such as "build".
  std::string Verb;
  /// The values of Linktune's own options. The keys include the dashes.
  llvm::StringMap<std::string> Own;
  /// Cargo's options. --release is added if they select no Cargo profile.
  Words ForCargo;
  /// The words after `--`.
  Words ForProgram;
  /// Cargo's --target-dir, in which Linktune has a folder. It may be empty.
  std::string TargetFolder;
  bool WantsHelp = false;

  /// The options in ForCargo that say where the project and its settings are.
  Words locating() const;
};

} // namespace linktune::cargo

#endif // LINKTUNE_TOOLS_CARGO_ARGUMENTS_H
