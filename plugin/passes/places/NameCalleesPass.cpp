//===- NameCalleesPass.cpp - Has each call name its callee ----------------===//

#include "plugin/passes/places/NameCalleesPass.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/passes/places/Places.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

static void noteCallsOfOtherUnits(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration() || !Callee->getSubprogram() ||
        Callee->getSubprogram()->getUnit() == F.getSubprogram()->getUnit())
      continue;
    if (std::optional<CodePlace> Place = codePlaceOf(I))
      addNote(*I.getParent(), *Place,
              CallLabel + Twine(Place->Base) + "." +
                  profileName(*Callee->getSubprogram()));
  }
}

PreservedAnalyses NameCalleesPass::run(Module &M, ModuleAnalysisManager &) {
  if (WritesNotes)
    for (Function &F : make_filter_range(M, hasPlaces))
      noteCallsOfOtherUnits(F);

  auto IsProfiledCall = [](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && hasPlaces(*Call->getFunction());
  };
  DIBuilder Builder(M);
  for (Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic() && !F.getSubprogram() &&
        any_of(F.users(), IsProfiledCall))
      F.setSubprogram(Builder.createFunction(
          /*Scope=*/nullptr, GlobalValue::dropLLVMManglingEscape(F.getName()),
          /*LinkageName=*/"", /*File=*/nullptr, /*LineNo=*/0,
          Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
          /*ScopeLine=*/0));
  return PreservedAnalyses::all();
}
