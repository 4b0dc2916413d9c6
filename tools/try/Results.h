//===- Results.h - The files that a trial leaves ----------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_RESULTS_H
#define LINKTUNE_TOOLS_TRY_RESULTS_H

#include "tools/try/Compiler.h"
#include "tools/try/Summary.h"

namespace linktune::trial {

/// Writes the files that remain after a trial into one folder, and adds their
/// paths and the commands that use them to a Summary.
class Results {
public:
  Results(const Workspace &W, llvm::StringRef Folder, Summary &S)
      : W(W), Folder(Folder), S(S) {}

  /// Writes an HTML report for each program of \p Optimised to which the
  /// profile was applied.
  llvm::Error writeReports(const Variant &Optimised);
  llvm::Error writeProfile();
  /// Writes compiler scripts that add \p Flags, and adds the commands that run
  /// \p BuildLine with them.
  llvm::Error writeConfiguration(const Compilers &Clang, llvm::StringRef Flags,
                                 const Products &Built,
                                 llvm::StringRef BuildLine);
  /// Adds the commands for a project that already has Linktune's flags, and
  /// that reads its profile from \p Profile.
  void explainProfile(llvm::StringRef Profile);
  /// Adds the command that copies the trial's profile to \p Path.
  void addInstallation(llvm::StringRef Path);
  void addLine(llvm::StringRef Line) { S.Commands.emplace_back(Line); }
  /// Saves both builds' texts of an output that differs. Returns a diff command
  /// that compares them.
  llvm::Expected<std::string> writeDifference(const Agreement &A);

private:
  void judgeProfile();
  void forgetOldBuilds(const Products &Built);
  std::string path(const llvm::Twine &Name) const {
    return (Folder + "/" + Name).str();
  }

  /// The folder that holds everything that the project needs to keep.
  static constexpr llvm::StringLiteral KeptFolder = "linktune-pgo";

  const Workspace &W;
  std::string Folder;
  Summary &S;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_RESULTS_H
