//===- ModuleProfile.cpp - Fits an older profile to a module --------------===//

#include "plugin/passes/ModuleProfile.h"
#include "plugin/analysis/Survey.h"
#include "plugin/profile/Refit.h"

using namespace llvm;
using namespace linktune;

static ProgramShape shapeOf(const ModuleOutline &Outline,
                            const SampleProfile &Profile) {
  ProgramShape Shape;
  for (const auto &[Name, F] : Outline.Functions) {
    FunctionShape *Of = Shape.add(Name, Profile);
    if (!Of)
      continue;
    for (const auto &[Offset, Line] : F.lines()) {
      Of->addLine(Offset);
      for (StringRef Callee : Line.Callees)
        Of->addCall(Offset, Callee);
    }
  }
  return Shape;
}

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

ModuleProfile::ModuleProfile(const Module &M, const SampleProfile &Whole,
                             const ProfileOutline *Recorded,
                             SharedFindings &Found)
    : Whole(Whole) {
  ModuleOutline Outline = surveyModule(M, Names);
  ProgramShape Shape = shapeOf(Outline, Whole);
  if (Recorded) {
    Rematching Matches = rematch(Outline, Whole, *Recorded);
    noteRecoveries(Matches, Shape);
    Refitted = refit(Whole, Matches);
  }
  Found.update([&](Findings &F) {
    if (!F.Shape)
      F.Shape.emplace();
    F.Shape->merge(Shape);
  });
}
