//===- WeightGuard.cpp - Keeps weights true through every pass ------------===//

#include "plugin/passes/weights/WeightGuard.h"
#include "plugin/analysis/weights/Marks.h"
#include "plugin/analysis/weights/OddsByCondition.h"
#include "plugin/analysis/weights/OddsByDestination.h"
#include "plugin/analysis/weights/OddsByPlace.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-weights"

ALWAYS_ENABLED_STATISTIC(NumMended,
                         "Number of choices whose weights were mended");

/// Weights are wrong if an outcome's probability is off by more than this
/// factor, plus a chance that is too small to matter.
static constexpr double WrongByFactor = 1.1, SmallChance = 1e-4;

WeightGuard::WeightGuard(Duties Does) : Does(Does) {}
WeightGuard::~WeightGuard() = default;

void WeightGuard::watch(PassInstrumentationCallbacks &PIC) {
  if (!Does.Mend && !Does.Audit)
    return;
  Callbacks = &PIC;
  PIC.registerBeforeNonSkippedPassCallback(
      [this](StringRef Pass, const Any &IR) {
        if (Pass != MendWeightsPass::name())
          beforePass(IR);
      });
  PIC.registerAfterPassCallback(
      [this](StringRef Pass, const Any &IR, const PreservedAnalyses &PA) {
        if (Pass != MendWeightsPass::name())
          afterPass(Pass, &IR, !PA.areAllPreserved());
      });
  PIC.registerAfterPassInvalidatedCallback(
      [this](StringRef Pass, const PreservedAnalyses &) {
        afterPass(Pass, nullptr, /*Changed=*/true);
      });
}

template <typename Unit> static Unit *unwrap(const Any *IR) {
  const Unit *const *U = any_cast<const Unit *>(IR);
  return U ? const_cast<Unit *>(*U) : nullptr;
}

std::unique_ptr<Snapshot> WeightGuard::take(Function &F) const {
  return std::make_unique<Snapshot>(F, /*ReadMarks=*/Does.Audit);
}

void WeightGuard::beforePass(const Any &IR) {
  Pending = true;
  if (auto *F = unwrap<Function>(&IR)) {
    if (Watched.size() != 1 || Watched.front()->function() != F) {
      Watched.clear();
      Watched.push_back(take(*F));
    }
    return;
  }
  InLoopPasses = unwrap<Loop>(&IR);
  if (InLoopPasses)
    return;

  Watched.clear();
  if (!Does.Audit)
    return;
  if (auto *M = unwrap<Module>(&IR))
    for (Function &F : *M)
      Watched.push_back(take(F));
  else if (auto *SCC = unwrap<LazyCallGraph::SCC>(&IR))
    for (LazyCallGraph::Node &N : *SCC)
      Watched.push_back(take(N.getFunction()));
}

void WeightGuard::afterPass(StringRef Pass, const Any *IR, bool Changed) {
  bool IsFunctionPass = unwrap<Function>(IR);
  if (InLoopPasses && !IsFunctionPass) {
    if (Changed && Does.Audit)
      noteSuspects(Pass);
    return;
  }
  if (Pending && Changed && Pass != Does.Exempt)
    for (std::unique_ptr<Snapshot> &Last : Watched)
      review(Last, Pass, IsFunctionPass);
  if (!IsFunctionPass)
    Watched.clear();
  Pending = InLoopPasses = false;
  Suspects.clear();
}

void WeightGuard::noteSuspects(StringRef LoopPass) {
  auto Earlier = Suspects;
  Suspects.clear();
  for (const std::unique_ptr<Snapshot> &Last : Watched)
    for (Instruction &I : instructions(Last->function()))
      if (isChoice(I) && !Weights(I))
        Suspects[&I] = Earlier.try_emplace(&I, LoopPass).first->second;
}

void WeightGuard::review(std::unique_ptr<Snapshot> &Last, StringRef Pass,
                         bool IsFunctionPass) {
  if (!Last->function())
    return;
  auto Next =
      std::make_unique<Snapshot>(*Last->function(), Does.Audit, Last.get());
  Rewrite Changes(*Last, *Next);
  Mending Mends(*Callbacks, *Last->function());
  for (Site *Now : Changes.touched()) {
    StringRef Suspect = Suspects.lookup(Now->instruction());
    review(Changes, *Now, Suspect.empty() ? Pass : Suspect, IsFunctionPass,
           Mends);
  }
  // Passes drop metadata that they do not know from what they move.
  if (Does.Audit)
    for (auto [Now, Was] : Next->changes())
      if (Was && !Now->Mark)
        Now->instruction()->setMetadata(MarkKind, Now->Mark = Was->Mark);
  Last = std::move(Next);
}

static bool rulesOut(const FoundOdds &Found, const Weights &Given) {
  Chances Odds = Given.odds();
  return Found.Odds.empty() || any_of(zip(Found.Odds, Odds), [&](auto Pair) {
           auto [Less, More] =
               std::minmax(std::get<0>(Pair), std::get<1>(Pair));
           return More > Less * WrongByFactor + SmallChance + Found.Doubt;
         });
}

/// What \p Now should have instead of its weights, if anything. Empty odds
/// mean that it should have none.
static std::optional<FoundOdds> judge(Rewrite &Changes, const Site &Now) {
  // Trust weights that the pass computed itself, since it may know more than
  // the snapshot does.
  const Site *Own = Changes.own(Now);
  if (Now.Weight && Own && !Now.Weight.areCopyOf(Own->Weight))
    return std::nullopt;

  if (Own && Own->wasBypassed())
    return FoundOdds{Own->Decided->OddsOfRest, {Own->Weight}};

  std::optional<FoundOdds> Found = oddsByPlace(Changes, Now);
  if (Found && Found->Odds.empty() && !Now.Weight)
    return std::nullopt;
  if (!Found)
    Found = oddsByCondition(Changes, Now);
  if (!Found) {
    std::optional<TracedOdds> Traced = oddsByDestination(Changes, Now);
    if (Traced && (Now.Weight ? Traced->IsCertain : !Traced->IsUnknowable))
      Found = std::move(*Traced);
  }
  if (!Found || !Now.Weight)
    return Found;
  bool Copied = any_of(Found->Sources, [&](const Weights &Source) {
    return Now.Weight.areCopyOf(Source);
  });
  // Override copied weights, and those of a new select, about which a pass can
  // know no more than the choices that it came from.
  if ((Copied || (!Own && Now.isSelect())) && rulesOut(*Found, Now.Weight))
    return Found;
  return std::nullopt;
}

/// The sum of the new weights, if no source's total gives the odds exactly.
static constexpr double FineTotal = 1 << 24;

static bool isExact(const Chances &Odds, double Total) {
  return Total > 0 && all_of(Odds, [&](double Chance) {
           double Weight = Chance * Total;
           return Weight <= UINT32_MAX &&
                  std::abs(Weight - std::round(Weight)) < 1e-6 + Total * 1e-11;
         });
}

/// Gives \p Choice weights with these odds, in the unit of the weights that
/// they were found from if that is exact.
static void setWeights(Instruction &Choice, const Chances &Odds,
                       ArrayRef<Weights> Sources) {
  const Weights *Unit = find_if(Sources, [&](const Weights &Source) {
    return isExact(Odds, Source.total());
  });
  double Total = Unit == Sources.end() ? FineTotal : Unit->total();
  SmallVector<uint32_t, 2> Values;
  for (double Chance : Odds)
    Values.push_back(std::llround(Chance * Total));
  bool Expected = all_of(Sources, std::mem_fn(&Weights::areHints));
  setBranchWeights(Choice, Values, Expected);
}

void WeightGuard::review(Rewrite &Changes, Site &Now, StringRef Pass,
                         bool IsFunctionPass, Mending &Mends) const {
  Instruction &Choice = *Now.instruction();
  if (isa<Constant>(conditionOf(Choice)))
    return;
  bool HadWeights = bool(Now.Weight);
  std::optional<FoundOdds> Better;
  if (IsFunctionPass)
    Better = judge(Changes, Now);
  const Site *Origin = nullptr;
  if (Does.Audit)
    Origin = IsFunctionPass ? Changes.origin(Now) : Changes.predecessor(Now);

  bool IsMended = Better && Does.Mend && Mends.begin();
  if (IsMended) {
    ++NumMended;
    if (Better->Odds.empty())
      Choice.setMetadata(LLVMContext::MD_prof, nullptr);
    else
      setWeights(Choice, Better->Odds, Better->Sources);
    Now.Weight = Weights(Choice);
  }
  if (!Does.Audit)
    return;

  std::optional<Fate> What;
  if (HadWeights && Better)
    What = !IsMended ? Fate::Broken : Now.Weight ? Fate::Corrected : Fate::Lost;
  else if (!HadWeights && Origin && Origin->Weight)
    What = Now.Weight ? Fate::Restored : Fate::Lost;
  if (What)
    Now.Mark = makeMark(Choice.getContext(), {*What, Pass});
  else if (!Now.Mark && Origin)
    Now.Mark = Origin->Mark;
  Choice.setMetadata(MarkKind, Now.Mark);
}
