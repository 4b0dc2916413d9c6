//===- PlainNamesPass.cpp - Undoes LTO's renaming -------------------------===//

#include "plugin/passes/counts/PlainNamesPass.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-plain-names"

ALWAYS_ENABLED_STATISTIC(NumRenamed,
                         "Number of functions renamed for the loader");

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
  // Full LTO adds a number to functions of the same name, which is dropped
  // here. Any other suffix marks an outlined part or a clone, and is kept.
  std::optional<Offshoot> Part = asOffshoot(Plain);
  if (!Part || asOffshoot(Tagged))
    return Tagged.str();
  return (Tagged + Plain.substr(Part->Parent.size())).str();
}

PreservedAnalyses PlainNamesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    std::string Plain = recordedName(F);
    if (StringRef Rest = F.getName();
        Rest.consume_front(Plain) &&
        (Rest.empty() || Rest.starts_with(".llvm.")))
      continue;
    ++NumRenamed;
    Renamed.emplace_back(&F, F.getName());
    F.setName((Plain + ".llvm." + Twine(Renamed.size())).str());
  }
  return PreservedAnalyses::all();
}

PreservedAnalyses RestoreNamesPass::run(Module &, ModuleAnalysisManager &) {
  for (const auto &[F, Symbol] : std::exchange(Renamed, {}))
    if (F)
      F->setName(Symbol);
  return PreservedAnalyses::all();
}
