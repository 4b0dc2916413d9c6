//===- LinkerCommand.h - What the linker was asked to do --------*- C++ -*-===//
//
// Parses LLD's command line. LLD tells a plugin nothing about the link, and
// builds no pipeline at all when every module is in the ThinLTO cache. So its
// arguments are the only source for the facts below.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_LINKERCOMMAND_H
#define LINKTUNE_LTO_PLAN_LINKERCOMMAND_H

#include "lto/plan/LinkerFiles.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringSet.h"
#include <optional>
#include <string>
#include <vector>

namespace linktune {

struct LinkerCommand {
  std::string Output = "a.out";
  std::string SampleProfile;
  /// The objects, archives and shared libraries that the arguments and their
  /// scripts name.
  std::vector<std::string> Inputs;
  SearchPath Search;
  /// The arguments and inputs that only the linker can read, each with the
  /// reason.
  std::vector<std::string> Unread;
  /// The symbols that --wrap, --defsym or a script sends somewhere else.
  llvm::StringSet<> Redirected;
  /// Whether an option names a script.
  bool HasScript = false;
  /// The section names and patterns in scripts that begin with ".text.".
  std::vector<std::string> TextSections;
  /// The output is an object for another link (-r).
  bool Relocatable = false;
  bool Shared = false;
  /// The output is a shared library, in which the loader may bind a function's
  /// symbol to another module's definition.
  bool Preemptible = false;
  /// If a version script limits that to some symbols, their patterns.
  std::optional<std::vector<std::string>> Exports;
  /// The linker folds even functions whose addresses are compared (--icf=all).
  bool FoldsAll = false;
  /// Empty if the link has no ThinLTO cache.
  std::string CacheDir;
  /// The name of each option, be it the linker's or one that it passes to LLVM.
  llvm::StringSet<> Options;
  /// The value of each -mllvm, in order.
  std::vector<std::string> LLVMArguments;
  /// The link takes the bitcode from objects that have machine code too.
  bool UsesFatObjects = false;
  /// Clang was given -flto. Without that it does not pass the profile to the
  /// linker.
  bool DriverKnowsOfLTO = false;
  /// The link only writes indexes, for back ends that run elsewhere.
  bool IndexOnly = false;
  /// Whether a distributor runs the link's back ends (DTLTO), and whether the
  /// remote compiler is something other than Clang.
  bool Distributes = false, RemoteBackend = false;
  /// The remote compiler, its arguments, and the names of the options in those.
  std::string RemoteCompiler;
  std::vector<std::string> RemoteArguments;
  llvm::StringSet<> RemoteOptions;

  /// Reads \p Argv, which starts with the linker's name, and the response files
  /// in it.
  static LinkerCommand
  parse(llvm::ArrayRef<const char *> Argv,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);
};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_LINKERCOMMAND_H
