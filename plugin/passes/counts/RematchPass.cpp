//===- RematchPass.cpp - Fits an older profile to a module ----------------===//

#include "plugin/passes/counts/RematchPass.h"
#include "plugin/analysis/counts/Survey.h"
#include "plugin/profile/Refit.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-rematch"

ALWAYS_ENABLED_STATISTIC(NumRefitted,
                         "Number of modules for which samples were moved");

PreservedAnalyses RematchPass::run(Module &M, ModuleAnalysisManager &) {
  // Only the loader knows which records a remapping gives to which function.
  if (!Profile.RemappingFile.empty())
    return PreservedAnalyses::all();
  const SampleProfile &Whole = Profile.Shared.samples();
  Profile.Refitted.reset();

  // A function's name may be spelt differently in the profile and the module.
  // Match with the profile's spellings, and then convert the result back.
  StringMap<StringRef> InProfile;
  Renaming InModule;
  auto Spell = [&](StringRef Name, const DISubprogram *Source) {
    StringRef &Spelling = InProfile[Name];
    if (!Spelling.empty())
      return Spelling;
    Name = Profile.Names.save(Name);
    Spelling = Profile.Names.save(
        Whole.spellingOf(Name, Source && !Source->isPrototyped()));
    // No two functions of the module may go by one name.
    if (Spelling != Name && (M.getFunction(Spelling) ||
                             !InModule.try_emplace(Spelling, Name).second))
      Spelling = Name;
    return Spelling;
  };
  ModuleOutline Outline = surveyModule(M, Spell);
  Rematching Matches;
  if (Rematches && Whole.isPlain()) {
    Matches = rematch(Outline, Whole, Profile.Shared.outline());
    Profile.Refitted = refit(Whole, Matches);
    NumRefitted += bool(Profile.Refitted);
  }
  for (const auto &[Name, Spelling] : InProfile) {
    auto Match = Matches.Functions.find(Spelling);
    Profile.FormerNames[Name] =
        Match == Matches.Functions.end() ? Spelling : Match->second.Then->Name;
  }
  if (!InModule.empty())
    Profile.Refitted = respell(Profile.get(), Outline, InModule);
  Found.update([&](Findings &F) {
    if (!F.Shape)
      F.Shape.emplace(/*IsMachineCode=*/false);
    F.Shape->addModule(Outline, Matches, Whole);
  });
  return PreservedAnalyses::all();
}
