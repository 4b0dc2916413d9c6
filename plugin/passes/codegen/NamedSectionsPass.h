//===- NamedSectionsPass.h - Sections that a script names -------*- C++ -*-===//
//
// A linker script may place a function by the name of its section:
//
//   .fast : { *(.text.decode) }
//
// But a profile renames that section to .text.hot.decode, and the tag that
// Linktune adds to a static function's name changes it too. If a script's
// pattern matches a function's original section, this pass puts the function
// back in that section.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_CODEGEN_NAMEDSECTIONSPASS_H
#define LINKTUNE_PLUGIN_PASSES_CODEGEN_NAMEDSECTIONSPASS_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

struct NamedSectionsPass : llvm::PassInfoMixin<NamedSectionsPass> {
  explicit NamedSectionsPass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  const Linkage &Link;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_CODEGEN_NAMEDSECTIONSPASS_H
