//===- Variant.h - One build of the programs that a test runs ---*- C++ -*-===//
//
// Every build is tested in the same folder and under the same names, so neither
// paths nor the environment can tell them apart. Each has its programs saved
// elsewhere, and they are copied into place before each run. A new copy also
// gets new pages of memory. Otherwise the luck of one file's pages, which can
// be worth several percent, would count in every round.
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
  llvm::Error install() const;

  std::vector<Program> Programs;
  llvm::StringSet<> BuildIDs;
  /// The code and data of the programs, of which several may be one.
  uint64_t Bytes = 0;
  /// How long it took to make, once the objects were there.
  double LinkSeconds = 0;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_VARIANT_H
