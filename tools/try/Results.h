//===- Results.h - The files that a trial leaves ----------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_RESULTS_H
#define LINKTUNE_TOOLS_TRY_RESULTS_H

#include "tools/try/Summary.h"

namespace linktune::trial {

/// Writes in one folder what outlasts the trial, and notes it in a summary.
class Results {
public:
  Results(const Workspace &W, llvm::StringRef Folder, Summary &S)
      : W(W), Folder(Folder), S(S) {}

  /// A page for each program of \p Optimised that the profile reached.
  llvm::Error writeReports(const Variant &Optimised);
  llvm::Error writeProfile();
  /// The flags, and the lines that run \p BuildLine with them.
  llvm::Error writeConfiguration(const Builder &Build,
                                 llvm::StringRef BuildLine);
  /// Those lines for a project that has the flags, and reads \p Profile.
  void explainProfile(llvm::StringRef Profile);
  /// Both builds' texts of an output that differs. Says where they are.
  llvm::Expected<std::string> writeDifference(const Agreement &A);

private:
  void judgeProfile();
  void forgetOldBuilds(const ProjectBuild &Built);
  std::string path(const llvm::Twine &Name) const {
    return (Folder + "/" + Name).str();
  }

  /// The folder of all that a project needs to keep.
  static constexpr llvm::StringLiteral KeptFolder = "linktune-pgo";

  const Workspace &W;
  std::string Folder;
  Summary &S;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_RESULTS_H
