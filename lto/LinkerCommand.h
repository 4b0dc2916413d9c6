//===- LinkerCommand.h - What the linker was asked to do --------*- C++ -*-===//
//
// When every module hits the ThinLTO cache, LLD builds no pipeline, and a
// plugin learns nothing from LLVM. The linker's own arguments are all there is.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_LINKERCOMMAND_H
#define LINKTUNE_LTO_LINKERCOMMAND_H

#include <string>

namespace linktune {

struct LinkerCommand {
  std::string Output = "a.out";
  std::string SampleProfile;
  /// Empty if the link has no ThinLTO cache.
  std::string CacheDir;
  /// -linktune-profile is among the options for LLVM.
  bool NamesOptProfile = false;
  /// The link only writes indexes, for back ends that run elsewhere.
  bool IndexOnly = false;

  /// Reads the arguments of this process, and the response files among them.
  static LinkerCommand ofThisProcess();
};

} // namespace linktune

#endif // LINKTUNE_LTO_LINKERCOMMAND_H
