//===- Variant.h - One build of the programs that a test runs ---*- C++ -*-===//
//
// A Variant is one build of the programs, such as the baseline. Its programs
// are saved outside the copy of the project, and are copied into place before
// each run. So every build is tested in the same folder and under the same
// names, and neither paths nor the environment can affect the comparison.
//
// Each new copy of a file also gets new physical pages. Where a program's pages
// lie can change its speed by several percent. With one copy for all runs, that
// would bias every round in the same direction.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_VARIANT_H
#define LINKTUNE_TOOLS_TRY_VARIANT_H

#include "tools/try/Workspace.h"
#include "llvm/ADT/StringSet.h"

namespace linktune::trial {

class Variant {
public:
  struct Program {
    /// Where the test finds it, and where it is saved.
    std::string Path, Saved;
    std::string BuildID;
  };

  /// Saves the linked file \p From, which belongs at \p Path.
  llvm::Error add(const Workspace &W, llvm::StringRef Path,
                  llvm::StringRef From);
  /// Copies the saved programs to where the test finds them.
  llvm::Error install() const;

  std::vector<Program> Programs;
  llvm::StringSet<> BuildIDs;
  /// The size of the programs' code and data. Files with the same build ID
  /// count once.
  uint64_t Bytes = 0;
  /// How long the links took, or the whole build if it had to be run again.
  double LinkSeconds = 0;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_VARIANT_H
