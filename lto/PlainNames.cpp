//===- PlainNames.cpp - Undoes LTO's renaming for a while -----------------===//

#include "lto/PlainNames.h"
#include "plugin/profile/Names.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

RestoreNamesPass linktune::usePlainNames(Module &M) {
  RestoreNamesPass Restore;
  for (Function &F : M) {
    StringRef Plain = plainName(F.getName());
    StringRef Suffix = F.getName().substr(Plain.size());
    // A split unit copies virtual functions into its other half, without their
    // line tables. A reserved name says that those are the compiler's own.
    bool IsBareCopy = F.hasAvailableExternallyLinkage() && !F.getSubprogram();
    if (!IsBareCopy && (Suffix.empty() || Suffix.starts_with(".llvm.")))
      continue;
    Restore.Symbols.emplace_back(&F, F.getName());
    StringRef Start = IsBareCopy ? "__copy" : Plain;
    F.setName((Start + ".llvm." + Twine(Restore.Symbols.size())).str());
  }
  return Restore;
}

PreservedAnalyses RestoreNamesPass::run(Module &, ModuleAnalysisManager &) {
  for (const auto &[F, Symbol] : Symbols)
    if (F)
      F->setName(Symbol);
  return PreservedAnalyses::all();
}
