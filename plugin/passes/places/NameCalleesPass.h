//===- NameCalleesPass.h - Has each call name its callee --------*- C++ -*-===//
//
// A linker that folds identical functions leaves them one address, and only the
// debug information of a call then says which of them it meant. LLVM writes
// that for a callee that has a description. Clang gives none to some
// declarations, and ThinLTO drops that of a function that it imported and did
// not inline. This pass describes them by their names.
//
// In full LTO, LLVM leaves out the name of a callee from another source file.
// Such a call gets a note, if the link folds.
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
