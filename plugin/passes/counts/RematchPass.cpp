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

static void noteRecoveries(const Rematching &Found, ProgramShape &Shape) {
  for (const auto &[Name, C] : Found.Functions) {
    Recovery R = {C.Renamed, C.Moved};
    if (!C.Moved && C.Then->Name == Name && C.Then->Offshoots.empty())
      continue;
    for (int32_t Offset : make_first_range(C.Lines))
      R.Lines.insert(uint16_t(Offset));
    Shape.addRecovery(MD5Hash(C.Then->Name), R);
    for (StringRef Offshoot : C.Then->Offshoots)
      if (!Found.Functions.contains(Offshoot))
        Shape.addRecovery(MD5Hash(Offshoot), R);
  }
}

PreservedAnalyses RematchPass::run(Module &M, ModuleAnalysisManager &) {
  // Only the loader knows which records a remapping gives to which function.
  if (!Profile.RemappingFile.empty())
    return PreservedAnalyses::all();
  const SampleProfile &Whole = Profile.Shared.samples();
  Profile.Refitted.reset();

  // Matching is done in the profile's spelling, and its result is put back into
  // the module's.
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
      F.Shape.emplace();
    for (const auto &[Name, Code] : Outline.Functions)
      F.Shape->add(Name, Code, Whole);
    noteRecoveries(Matches, *F.Shape);
  });
  return PreservedAnalyses::all();
}
