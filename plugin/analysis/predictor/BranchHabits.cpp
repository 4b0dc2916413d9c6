//===- BranchHabits.cpp - How a module treats what it tests ---------------===//

#include "plugin/analysis/predictor/BranchHabits.h"
#include "plugin/analysis/predictor/ProgramFacts.h"
#include "plugin/analysis/predictor/ValueKind.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

const void *linktune::placeBehind(const Value *V) {
  constexpr unsigned MaxSteps = 3;
  for (unsigned Step = 0; V && Step != MaxSteps; ++Step) {
    V = uncast(V);
    if (auto *Load = dyn_cast<LoadInst>(V))
      return placeOf(*Load);
    V = sourceOf(V);
  }
  return nullptr;
}

BranchHabits::BranchHabits(const Module &M) {
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      if (auto *Load = dyn_cast<LoadInst>(&I)) {
        if (const void *Place = placeOf(I))
          noteRead(*Load, Place);
      } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
        if (const void *Place = placeOf(I))
          noteWrite(*Store, Place);
      } else if (auto *Test = dyn_cast<CmpInst>(&I)) {
        if (Question Asked = questionOf(*Test); std::get<0>(Asked)) {
          ++Questions[Asked];
          ++Places[std::get<0>(Asked)].Tests;
        }
      } else if (auto *Call = dyn_cast<CallBase>(&I)) {
        if (const Function *Callee = Call->getCalledFunction())
          ++Calls[Callee];
      }
    }
  }
}

BranchHabits::Question BranchHabits::questionOf(const CmpInst &Test) {
  const Value *Left = uncast(Test.getOperand(0)), *Right = Test.getOperand(1);
  return {placeBehind(Left),
          maskKind(Left) ? cast<User>(Left)->getOperand(1) : nullptr,
          isa<Constant>(Right) ? Right : nullptr};
}

unsigned BranchHabits::alike(const CmpInst &Test) const {
  return Questions.lookup(questionOf(Test));
}

void BranchHabits::noteRead(const LoadInst &Load, const void *Place) {
  Habits &Here = Places[Place];
  ++Here.Reads;
  auto Follows = [&](const User *U) { return getPointerOperand(U) == &Load; };
  Here.Trusts +=
      any_of(Load.users(), Follows) && none_of(Load.users(), IsaPred<CmpInst>);
}

void BranchHabits::noteWrite(const StoreInst &Store, const void *Place) {
  const Function *F = Store.getFunction();
  const Value *V = uncast(Store.getValueOperand());
  bool Zero = constantOf(V) == 0;
  Habits &Here = Places[Place];
  ++Here.Writes;
  Here.Clears += Zero;
  Here.Steps += !isa<LoadInst>(V) && placeBehind(V) == Place;
  Here.LiveSets += !Zero && (!F->use_empty() || F->getName() == "main");
  Writers.insert({F, Place});
}
