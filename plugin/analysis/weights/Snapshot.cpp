//===- Snapshot.cpp - The choices of a function at one time ---------------===//

#include "plugin/analysis/weights/Snapshot.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace linktune;

Site::Site(Instruction &Choice, Formula &Condition)
    : Self(&Choice), Block(Choice.getParent()), SelfWas(&Choice),
      BlockWas(Choice.getParent()), Condition(&Condition), Weight(Choice),
      Location(Choice.getDebugLoc()), Opcode(Choice.getOpcode()),
      HasOneWayIn(Choice.getParent()->getUniquePredecessor()) {
  Destinations.resize(numOutcomes(Choice));
  for (auto [Outcome, To] : enumerate(Destinations))
    To.Was = To.Now = destination(Choice, Outcome);
  if (isSelect()) {
    Replacement = &Choice;
    NumUses = Choice.getNumUses();
  }
}

Snapshot::Snapshot(Function &F) : Subject(&F) {
  SmallVector<Instruction *, 64> Choices;
  for (BasicBlock &BB : F)
    for (Instruction &I : BB)
      if (isChoice(I))
        Choices.push_back(&I);
  Sites.reserve(Choices.size());
  for (Instruction *Choice : Choices)
    Sites.emplace_back(*Choice, Formulas.describe(*Choice));
}
