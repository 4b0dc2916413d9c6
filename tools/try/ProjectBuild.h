//===- ProjectBuild.h - One run of the user's build command -----*- C++ -*-===//
//
// Runs the user's --build command once, and keeps the calls of $CC and $CXX
// that it made. From those calls it diagnoses common mistakes, such as a build
// that ignores $CC or does not start from scratch.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_PROJECTBUILD_H
#define LINKTUNE_TOOLS_TRY_PROJECTBUILD_H

#include "tools/try/Builder.h"
#include "tools/try/Compiler.h"

namespace linktune::trial {

class ProjectBuild : public Products {
public:
  /// Runs \p Line in a fresh copy of the project, with the compilers from the
  /// last setUpCompilers(). It fails unless the build compiles and links
  /// something with them.
  static llvm::Expected<ProjectBuild> run(const Workspace &W, Runner &Run,
                                          llvm::StringRef Line,
                                          llvm::StringRef Log);

  /// The link that made a program, or null.
  const CompilerCall *linkOf(llvm::StringRef BuildID) const;
  /// Warns about anything that keeps Linktune from optimising much of the
  /// program \p BuildID: -O0, or objects that were not compiled with $CC or
  /// $CXX.
  void warnOfLimits(const Workspace &W, llvm::StringRef BuildID,
                    Progress &Shown) const;
  bool makesSharedLibrary() const;

  std::string Log;

private:
  std::vector<CompilerCall> Calls;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_PROJECTBUILD_H
