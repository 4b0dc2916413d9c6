//===- PlainNamesPass.h - Undoes LTO's renaming -----------------*- C++ -*-===//
//
// LTO renames some functions before a ThinLTO back end applies samples. CFI
// turns f into f.cfi, and splitting an LTO unit turns a static g into g.<module
// ID>. LLVM's loader finds no samples under those names, but it does ignore the
// suffix .llvm.N. So these functions are called f.llvm.N and g.llvm.N while the
// profile is applied. In the same way, a static function whose symbol
// UniqueNamesPass could not tag gets the tagged name from its debug
// information.
//
// CFI's jump table keeps the name f, so it and the renamed body have the same
// canonical name. That prevents promotion to f, which is correct, because no
// pointer ever equals f.cfi.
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

/// Restores the symbols. It must run after PlainNamesPass, and before code
/// generation.
struct RestoreNamesPass : llvm::PassInfoMixin<RestoreNamesPass> {
  explicit RestoreNamesPass(RenamedFunctions &Renamed) : Renamed(Renamed) {}
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  RenamedFunctions &Renamed;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_PLAINNAMESPASS_H
