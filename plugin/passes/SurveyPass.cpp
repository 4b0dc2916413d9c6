//===- SurveyPass.cpp - Notes where a module has code ---------------------===//

#include "plugin/passes/SurveyPass.h"
#include "plugin/analysis/SourcePlaces.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

namespace {

class Surveyor {
public:
  explicit Surveyor(const SampleProfile &Profile) : Profile(Profile) {}

  void addFunction(const Function &F);

  ProgramShape Shape;

private:
  FunctionShape *shapeOf(const DISubprogram &Source);
  void addPlace(const DILocation &Loc, StringRef Callee);

  const SampleProfile &Profile;
  DenseMap<const DISubprogram *, FunctionShape *> Known;
};

} // namespace

FunctionShape *Surveyor::shapeOf(const DISubprogram &Source) {
  auto [It, IsNew] = Known.try_emplace(&Source);
  if (!IsNew)
    return It->second;
  It->second = Shape.add(profileName(Source), Profile);
  // The prologue, when there is one, will be on the line of the opening brace.
  if (It->second)
    It->second->addLine(Source.getScopeLine() - Source.getLine());
  return It->second;
}

void Surveyor::addPlace(const DILocation &Loc, StringRef Callee) {
  const DISubprogram &Source = *functionOf(Loc);
  FunctionShape *Of = shapeOf(Source);
  if (!Of || !Loc.getLine())
    return;
  if (Callee.empty())
    Of->addLine(Loc.getLine() - Source.getLine());
  else
    Of->addCall(Loc.getLine() - Source.getLine(), Callee);
}

void Surveyor::addFunction(const Function &F) {
  shapeOf(*F.getSubprogram());
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (const DILocation *Loc = I.getDebugLoc())
      addPlace(*Loc, Callee ? Callee->getName() : "");
  }
  forEachInlinedCall(F, [&](auto &Site, auto &Callee, auto &) {
    addPlace(Site, profileName(Callee));
  });
}

PreservedAnalyses SurveyPass::run(Module &M, ModuleAnalysisManager &) {
  Surveyor Survey(Profile);
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() && F.getSubprogram())
      Survey.addFunction(F);
  Found.update([&](Findings &F) {
    if (!F.Shape)
      F.Shape.emplace();
    F.Shape->merge(Survey.Shape);
  });
  return PreservedAnalyses::all();
}
