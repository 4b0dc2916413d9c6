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
    if (Suffix.empty() || Suffix.starts_with(".llvm."))
      continue;
    Restore.Symbols.emplace_back(&F, F.getName());
    F.setName((Plain + ".llvm." + Twine(Restore.Symbols.size())).str());
  }
  return Restore;
}

PreservedAnalyses RestoreNamesPass::run(Module &, ModuleAnalysisManager &) {
  for (const auto &[F, Symbol] : Symbols)
    if (F)
      F->setName(Symbol);
  return PreservedAnalyses::all();
}
