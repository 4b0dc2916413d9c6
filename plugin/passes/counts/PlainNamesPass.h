//===- PlainNamesPass.h - Undoes LTO's renaming -----------------*- C++ -*-===//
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

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_PLAINNAMESPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_PLAINNAMESPASS_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace linktune {

/// Each function that has been renamed, with its symbol.
using RenamedFunctions = std::vector<std::pair<llvm::WeakVH, std::string>>;

struct PlainNamesPass : llvm::PassInfoMixin<PlainNamesPass> {
  explicit PlainNamesPass(RenamedFunctions &Renamed) : Renamed(Renamed) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  RenamedFunctions &Renamed;
};

/// Must follow it, before code generation.
struct RestoreNamesPass : llvm::PassInfoMixin<RestoreNamesPass> {
  explicit RestoreNamesPass(RenamedFunctions &Renamed) : Renamed(Renamed) {}
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  RenamedFunctions &Renamed;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_PLAINNAMESPASS_H
