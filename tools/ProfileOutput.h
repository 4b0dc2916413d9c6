//===- ProfileOutput.h - The options that name a new profile ----*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_PROFILEOUTPUT_H
#define LINKTUNE_TOOLS_PROFILEOUTPUT_H

#include "tools/convert/Profile.h"
#include "llvm/Support/CommandLine.h"

namespace linktune {

/// The -o and --format of a subcommand that writes a profile.
struct ProfileOutput {
  explicit ProfileOutput(llvm::cl::SubCommand &Sub)
      : Path("o", llvm::cl::sub(Sub), llvm::cl::Required,
             llvm::cl::value_desc("file"),
             llvm::cl::desc("Where to write the profile")),
        Format("format", llvm::cl::sub(Sub),
               llvm::cl::init(ProfileFormat::Binary),
               llvm::cl::desc("The profile's format"),
               llvm::cl::values(
                   clEnumValN(ProfileFormat::Binary, "extbinary",
                              "LLVM's extensible binary format (the default)"),
                   clEnumValN(ProfileFormat::Text, "text",
                              "LLVM's text format"))) {}

  /// Fails if an output would overwrite a file that is not an earlier output of
  /// the same kind. \p CountsPath is the value of --save-counts, or empty.
  llvm::Error checkReplaceable(llvm::StringRef CountsPath) const;

  llvm::cl::opt<std::string> Path;
  llvm::cl::opt<ProfileFormat> Format;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_PROFILEOUTPUT_H
