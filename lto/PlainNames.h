//===- PlainNames.h - Undoes LTO's renaming for a while ---------*- C++ -*-===//
//
// Before a ThinLTO back end applies samples, CFI has turned f into f.cfi, and a
// split LTO unit a static g into g.<module ID>. LLVM's loader finds no samples
// under those names, but it does see through .llvm.N, so that takes their place
// while the profile is applied. Likewise, a static function whose symbol had to
// stay as it was takes the tagged name from its debug information.
//
// CFI's jump table keeps the name f. The two then share a canonical name, which
// rightly stops promotion: no pointer ever equals f.cfi.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAINNAMES_H
#define LINKTUNE_LTO_PLAINNAMES_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace linktune {

struct RestoreNamesPass : llvm::PassInfoMixin<RestoreNamesPass> {
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  std::vector<std::pair<llvm::WeakVH, std::string>> Symbols;
};

/// Renames the functions at once. The result must run before code generation.
[[nodiscard]] RestoreNamesPass usePlainNames(llvm::Module &M);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAINNAMES_H
