//===- PlainNames.cpp - Undoes LTO's renaming for a while -----------------===//

#include "lto/PlainNames.h"
#include "plugin/profile/Names.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

/// The name of \p F in a profile.
static std::string recordedName(const Function &F) {
  StringRef Plain = plainName(F.getName());
  const DISubprogram *Source = F.getSubprogram();
  StringRef Tagged = Source ? Source->getLinkageName() : "";
  if (fileTagOf(Tagged).empty() || !fileTagOf(Plain).empty())
    return Plain.str();
  // An imported alias has the debug information of the function behind it.
  StringRef Stem = stemOf(GlobalValue::dropLLVMManglingEscape(Plain));
  if (Stem != sourceName(Tagged))
    return Plain.str();
  // Full LTO numbers namesakes. Any other suffix is that of a part or a clone.
  std::optional<Offshoot> Part = asOffshoot(Plain);
  if (!Part || asOffshoot(Tagged))
    return Tagged.str();
  return (Tagged + Plain.substr(Part->Parent.size())).str();
}

RestoreNamesPass linktune::usePlainNames(Module &M) {
  RestoreNamesPass Restore;
  for (Function &F : M) {
    std::string Plain = recordedName(F);
    if (F.getName().split(".llvm.").first == Plain)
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
