//===- Snapshot.cpp - The choices of a function at one time ---------------===//

#include "plugin/analysis/weights/Snapshot.h"
#include "plugin/analysis/weights/Marks.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace linktune;

static Value *subjectOf(Instruction &Choice) {
  return isa<SwitchInst>(Choice) ? &Choice : conditionOf(Choice);
}

Site::Site(Instruction &Choice, bool HasOneWayIn, MDNode *Mark)
    : Self(&Choice), Block(Choice.getParent()), SelfWas(&Choice),
      BlockWas(Choice.getParent()), Weight(Choice),
      Location(Choice.getDebugLoc()), Opcode(Choice.getOpcode()),
      HasOneWayIn(HasOneWayIn), Mark(Mark), Condition(subjectOf(Choice)),
      Decided(Arrivals::of(Choice)) {
  Destinations.resize(numOutcomes(Choice));
  for (auto [Outcome, To] : enumerate(Destinations))
    To.Was = To.Now = destination(Choice, Outcome);
  if (isSelect()) {
    Replacement = &Choice;
    NumUses = Choice.getNumUses();
  }
}

bool Site::wasBypassed() const {
  Instruction *Choice = instruction();
  return Decided && Choice && Weight.areOn(*Choice) &&
         Decided->haveLeft(*Choice) &&
         (Destinations[0].Now == destination(*Choice, 0) ||
          Destinations[1].Now == destination(*Choice, 1));
}

bool Site::isCurrent(bool OneWayIn, const MDNode *MarkNow) const {
  Instruction &Choice = *instruction();
  if (Block.WasMerged || block() != Choice.getParent() ||
      HasOneWayIn != OneWayIn || Mark != MarkNow ||
      Location != Choice.getDebugLoc() ||
      Destinations.size() != numOutcomes(Choice))
    return false;
  if (isSelect() && (Replacement != &Choice || !Choice.hasNUses(NumUses)))
    return false;
  for (auto [Outcome, To] : enumerate(Destinations))
    if (To.Now != To.Was || To.Now != destination(Choice, Outcome))
      return false;
  return !wasBypassed() && Weight.areOn(Choice) &&
         Condition.describes(subjectOf(Choice));
}

// Choices are looked up in the order of the function, which a pass seldom
// changes. So try the next site first, and build an index only if that fails.
std::optional<size_t> Snapshot::find(const Instruction &Choice) {
  while (Cursor < Sites.size() && !Sites[Cursor]->instruction())
    ++Cursor;
  if (Cursor < Sites.size() && Sites[Cursor]->instruction() == &Choice)
    return Cursor++;
  if (!Choice.hasValueHandle())
    return std::nullopt;

  if (Positions.empty()) {
    Positions.reserve(Sites.size());
    for (auto [Position, S] : enumerate(Sites))
      Positions[S->instruction()] = Position;
  }
  auto It = Positions.find(&Choice);
  if (It == Positions.end())
    return std::nullopt;
  Cursor = It->second + 1;
  return It->second;
}

Snapshot::Snapshot(Function &F, bool ReadMarks, Snapshot *Before)
    : Subject(&F) {
  auto MarkOn = [&](const Instruction &I) {
    return ReadMarks ? markOn(I) : nullptr;
  };
  auto IsGuarded = [&](const Instruction &I) {
    return isChoice(I) && (Weights(I) || MarkOn(I));
  };
  size_t NumBefore = Before ? Before->Sites.size() : 0;
  if (!NumBefore && none_of(instructions(F), IsGuarded))
    return;

  Sites.reserve(NumBefore);
  Owned.reserve(NumBefore);
  for (BasicBlock &BB : F) {
    std::optional<bool> OneWayIn;
    for (Instruction &I : make_filter_range(BB, isChoice)) {
      if (!OneWayIn)
        OneWayIn = BB.getUniquePredecessor() != nullptr;
      std::optional<size_t> At = NumBefore ? Before->find(I) : std::nullopt;
      const Site *Was = At ? Before->Sites[*At] : nullptr;
      if (At && Was->isCurrent(*OneWayIn, MarkOn(I))) {
        Owned.push_back(std::move(Before->Owned[*At]));
      } else {
        Owned.push_back(std::make_unique<Site>(I, *OneWayIn, MarkOn(I)));
        if (NumBefore)
          Changes.push_back({Owned.back().get(), Was});
      }
      Sites.push_back(Owned.back().get());
    }
  }
}
