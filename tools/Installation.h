//===- Installation.h - The files that come with the command ----*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_INSTALLATION_H
#define LINKTUNE_TOOLS_INSTALLATION_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace linktune {

/// The plugin and its clang configuration files. They are found from the path
/// of the command, so an installation may be moved.
class Installation {
public:
  /// Fails if the plugin is not where it should be.
  static llvm::Expected<Installation> find();
  /// The path of the running command.
  static std::string command();
  /// The path of a program of the LLVM that Linktune was built with.
  static std::string llvmToolPath(llvm::StringRef Name);

  std::string plugin() const { return Base + ".so"; }
  std::string linkConfig() const { return Base + "-link.cfg"; }
  std::string clangConfig() const { return Base + ".cfg"; }

  using Flags = std::vector<std::string>;
  llvm::Expected<Flags> compileFlags() const;
  llvm::Expected<Flags> linkFlags() const;

private:
  explicit Installation(llvm::StringRef Base) : Base(Base) {}

  std::string Base;
};

/// Returns the path of the compiler \p Name, which must be the version of Clang
/// that this Linktune was built for. If \p Name is empty, it takes the first of
/// these that has the right version: clang-N on PATH, clang on PATH, and the
/// Clang of the LLVM that Linktune was built with.
llvm::Expected<std::string> findClang(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_TOOLS_INSTALLATION_H
