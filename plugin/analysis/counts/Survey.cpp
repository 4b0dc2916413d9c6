//===- Survey.cpp - The outline of a module's source functions ------------===//

#include "plugin/analysis/counts/Survey.h"
#include "plugin/analysis/SourcePlaces.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/SampleProf.h"

using namespace llvm;
using namespace linktune;
using sampleprof::FunctionSamples;

namespace {

class Surveyor {
public:
  explicit Surveyor(Speller Spell) : Spell(Spell) {}

  void addFunction(const Function &F);
  void addDeclaration(const Function &F) { Outline.Declared.insert(nameOf(F)); }
  ModuleOutline finish() &&;

private:
  StringRef nameOf(const Function &F);
  StringRef nameOf(const DISubprogram &Source) {
    return Spell(profileName(Source), &Source);
  }
  StringRef calleeOf(const Instruction &I);
  ModuleOutline::Function &outlineOf(const DISubprogram &Source,
                                     StringRef Name = {});
  void addPlace(const DILocation &Loc, StringRef Callee);

  Speller Spell;
  ModuleOutline Outline;
  /// Positions in Outline.Functions.
  DenseMap<const DISubprogram *, unsigned> Known;
  DenseMap<const Function *, StringRef> FunctionNames;
};

} // namespace

StringRef Surveyor::nameOf(const Function &F) {
  StringRef &Name = FunctionNames[&F];
  if (Name.empty())
    Name = Spell(profileName(F), F.getSubprogram());
  return Name;
}

StringRef Surveyor::calleeOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || (isa<IntrinsicInst>(I) && !isa<MemIntrinsic>(I)))
    return {};
  const auto *Callee = dyn_cast<Function>(
      Call->getCalledOperand()->stripPointerCastsAndAliases());
  return Callee && !Callee->isIntrinsic() ? nameOf(*Callee)
                                          : StringRef(UnknownCallee);
}

ModuleOutline::Function &Surveyor::outlineOf(const DISubprogram &Source,
                                             StringRef Name) {
  auto &Functions = Outline.Functions;
  auto [It, IsNew] = Known.try_emplace(&Source);
  if (!IsNew)
    return Functions.begin()[It->second].second;

  auto [Entry, IsFirst] =
      Functions.insert({Name.empty() ? nameOf(Source) : Name, {}});
  It->second = Entry - Functions.begin();
  ModuleOutline::Function &F = Entry->second;
  if (IsFirst) {
    F.IsLocal = Source.isLocalToUnit();
    // A function that is not static, and is only seen inlined, is taken to come
    // from a header.
    F.IsGeneric = !F.IsLocal;
  }
  // The prologue, when there is one, will be on the line of the opening brace.
  F.addCode(Source.getScopeLine() - Source.getLine(), /*Discriminator=*/0);
  return F;
}

void Surveyor::addPlace(const DILocation &Loc, StringRef Callee) {
  FunctionOutline &Of = outlineOf(*functionOf(Loc));
  if (!Loc.getLine())
    return;
  sampleprof::LineLocation Place = FunctionSamples::getCallSiteIdentifier(&Loc);
  Of.addCode(Place.LineOffset, Place.Discriminator);
  if (!Callee.empty())
    Of.addCall(Place.LineOffset, Callee);
}

void Surveyor::addFunction(const Function &F) {
  const DISubprogram &Source = *F.getSubprogram();
  ModuleOutline::Function &Own = outlineOf(Source, nameOf(F));
  Own.HasBody = true;
  Own.IsEntry =
      !Own.IsLocal || F.hasAddressTaken() || F.isDeclarationForLinker();
  Own.IsGeneric =
      F.hasComdat() || F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage();
  if (nameOf(Source) != nameOf(F))
    Own.Source = nameOf(Source);

  const DILocation *Last = nullptr;
  for (const Instruction &I : instructions(F)) {
    const DILocation *Loc = I.getDebugLoc();
    StringRef Callee = calleeOf(I);
    if (Loc && (std::exchange(Last, Loc) != Loc || !Callee.empty()))
      addPlace(*Loc, Callee);
  }
  forEachInlinedCall(F, [&](auto &Site, auto &Callee, auto &) {
    addPlace(Site, nameOf(Callee));
  });
}

ModuleOutline Surveyor::finish() && {
  Outline.findCallers();
  return std::move(Outline);
}

ModuleOutline linktune::surveyModule(const Module &M, Speller Spell) {
  Surveyor Survey(Spell);
  for (const Function &F : M) {
    if (F.isDeclaration() || !F.getSubprogram())
      Survey.addDeclaration(F);
    else
      Survey.addFunction(F);
  }
  return std::move(Survey).finish();
}
