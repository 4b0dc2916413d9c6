//===- NameCalleesPass.h - Has each call name its callee --------*- C++ -*-===//
//
// When the linker folds identical functions f and g, they share one address. A
// recording can then tell a call of f from a call of g only by the call's debug
// information. LLVM writes the callee there only if it has a DISubprogram.
// Clang gives none to some declarations, and ThinLTO drops that of a function
// that it imported and did not inline. This pass gives each such declaration a
// DISubprogram that has just its name.
//
// In full LTO, LLVM also leaves out the name of a callee from another source
// file. If the link folds functions, such a call gets a note (a debug label)
// that names the callee.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_PLACES_NAMECALLEESPASS_H
#define LINKTUNE_PLUGIN_PASSES_PLACES_NAMECALLEESPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class NameCalleesPass : public llvm::PassInfoMixin<NameCalleesPass> {
public:
  explicit NameCalleesPass(bool WritesNotes) : WritesNotes(WritesNotes) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  bool WritesNotes;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_PLACES_NAMECALLEESPASS_H
