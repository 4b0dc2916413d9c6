//===- Rematch.cpp - Finds a module's code in an older profile ------------===//

#include "plugin/profile/Rematch.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace linktune;

using Recorded = ProfileOutline::Function;
using Present = ModuleOutline::Function;

namespace {
/// How alike two outlines must be: the least Fit and Evidence of their
/// Alignment.
struct Bar {
  double Fit, Evidence;
};
} // namespace

static constexpr Bar AtSameCall = {0.5, 0}, InFamily = {0.6, 0},
                     InSameFile = {0.75, 4}, Anywhere = {0.85, 12};
/// The best candidate must beat the second by this much evidence, which is
/// measured in matching lines.
static constexpr double Lead = 1;
/// A longer list of candidates is too unspecific to be worth trying.
static constexpr unsigned MaxCandidates = 64;

static bool isRegion(StringRef Name) { return Name.contains(".omp_outlined"); }

namespace {
class Matcher {
public:
  Matcher(const ModuleOutline &Module, const SampleProfile &Profile,
          const ProfileOutline &Records)
      : Module(Module), Profile(Profile), Records(Records) {}

  Rematching run() &&;

private:
  const Present &present(StringRef Name) const {
    return Module.Functions.find(Name)->second;
  }
  const Recorded *recordOf(StringRef Name) const;
  bool isNew(StringRef Name) const;
  bool isGone(const Recorded &Then) const;
  bool isNamesake(StringRef Name, const Recorded &Then) const;
  std::optional<StringRef> formerFile(StringRef Name) const;
  bool mayHaveBeen(StringRef Name, const Recorded &Then) const;
  bool wasInFileOf(StringRef Name, const Recorded &Then) const;
  bool wasIdleElsewhere(StringRef Name) const;

  void pair(StringRef Name, const Recorded &Then);
  void followCalls();
  void followLine(ArrayRef<StringRef> Now, ArrayRef<StringRef> Then);
  bool pairWithBest(StringRef Name, ArrayRef<const Recorded *> Candidates,
                    function_ref<Bar(const Recorded &)> BarFor);
  void pairRegions();
  void searchFamily(StringRef Name);
  void searchOutlines(StringRef Name);

  const ModuleOutline &Module;
  const SampleProfile &Profile;
  const ProfileOutline &Records;
  Rematching Result;
  unsigned NumFollowed = 0;
  SmallPtrSet<const Recorded *, 16> Taken;
  /// The tag that each source file of the module had, if it was another.
  DenseMap<StringRef, StringRef> FormerFiles;
};
} // namespace

/// The record under \p Name, or under that of the function that it is part of.
const Recorded *Matcher::recordOf(StringRef Name) const {
  if (const Recorded *Own = Records.find(Name))
    return Own;
  if (StringRef Source = present(Name).Source; !Source.empty())
    return Records.find(Source);
  std::optional<Offshoot> Part = asOffshoot(Name);
  const Recorded *Parent = Part ? Records.find(Part->Parent) : nullptr;
  return Parent && Parent->Offshoots.empty() && !Profile.neverRan(Name)
             ? Parent
             : nullptr;
}

bool Matcher::isNew(StringRef Name) const {
  return Module.Functions.contains(Name) && !Result.Functions.contains(Name) &&
         !Records.find(Name) && !Profile.neverRan(Name);
}

bool Matcher::isGone(const Recorded &Then) const {
  return !Then.Marks.empty() && !Module.knows(Then.Name) &&
         !Taken.contains(&Then) && !asOffshoot(Then.Name);
}

/// Whether \p Then, though it has this name, is a static function of another
/// file. Normally the file tag tells them apart. A function without a tag is
/// identified by its callers, which are all in its own module.
bool Matcher::isNamesake(StringRef Name, const Recorded &Then) const {
  const Present &Now = present(Name);
  auto MayHaveCalled = [&](StringRef Caller) {
    return Then.Callers.contains(Caller) ||
           (!Profile.neverRan(Caller) && !Records.find(Caller) &&
            Profile.numSymbols());
  };
  return Now.IsLocal && !Now.IsEntry && fileTagOf(Name).empty() &&
         !Then.Callers.empty() && none_of(Now.Callers, MayHaveCalled) &&
         none_of(Then.Callers,
                 [&](StringRef C) { return Module.Functions.contains(C); });
}

std::optional<StringRef> Matcher::formerFile(StringRef Name) const {
  StringRef Tag = fileTagOf(Name);
  if (!Tag.empty() && Records.knowsFile(Tag))
    return Tag;
  auto It = FormerFiles.find(Tag);
  return It == FormerFiles.end() ? std::nullopt : std::optional(It->second);
}

/// Whether \p Name could be \p Then under a new name, when no call connects
/// them. If the former file of \p Name is known, a static function of any other
/// file is ruled out.
bool Matcher::mayHaveBeen(StringRef Name, const Recorded &Then) const {
  StringRef Tag = fileTagOf(Then.Name);
  return isGone(Then) && (Tag.empty() || formerFile(Name).value_or(Tag) == Tag);
}

/// Whether \p Then was in the same source file as \p Name. The tags may show
/// that. So does a static function that both call, because only its own file
/// can name it.
bool Matcher::wasInFileOf(StringRef Name, const Recorded &Then) const {
  if (formerFile(Name) == fileTagOf(Then.Name))
    return true;
  for (const auto &[Offset, Line] : present(Name).lines())
    for (StringRef Callee : Line.Callees)
      if (auto It = Result.Functions.find(Callee);
          It != Result.Functions.end() && present(Callee).IsLocal &&
          !present(Callee).IsEntry &&
          It->second.Then->Callers.contains(Then.Name))
        return true;
  return false;
}

/// Whether \p Name is a static function in a file that has moved, and was
/// listed as never run under its old tag. If a function of the same name did
/// run, that one must be ruled out by its file or by its callers.
bool Matcher::wasIdleElsewhere(StringRef Name) const {
  if (!isNew(Name) || fileTagOf(Name).empty() ||
      Records.knowsFile(fileTagOf(Name)) || !Records.hasIdleNamesake(Name))
    return false;
  const Present &Now = present(Name);
  bool CallersAreKnown = !Now.IsEntry && all_of(Now.Callers, [&](StringRef C) {
    return !isNew(C);
  });
  return CallersAreKnown ||
         none_of(Records.ofFamily(familyOf(Name)), [&](const Recorded *Then) {
           return mayHaveBeen(Name, *Then);
         });
}

void Matcher::pair(StringRef Name, const Recorded &Then) {
  std::vector<LineMarks> Marks = present(Name).marks();
  Alignment Aligned = alignLines(Then.Marks, Marks);
  Counterpart C = {&Then, DenseMap<int32_t, int32_t>(), Aligned.Moved,
                   Then.Name != stemOf(Name) && Then.Name != sourceName(Name) &&
                       &Then != recordOf(Name)};
  for (auto [Old, Index] : zip(Then.Marks, Aligned.Now))
    if (Index != None)
      C.Lines[Old.Offset] = Marks[Index].Offset;
  Result.Functions.insert({Name, std::move(C)});
  Taken.insert(&Then);
  if (!fileTagOf(Name).empty() && !fileTagOf(Then.Name).empty())
    FormerFiles.try_emplace(fileTagOf(Name), fileTagOf(Then.Name));
}

bool Matcher::pairWithBest(StringRef Name,
                           ArrayRef<const Recorded *> Candidates,
                           function_ref<Bar(const Recorded &)> BarFor) {
  if (Candidates.empty() || Candidates.size() > MaxCandidates)
    return false;
  std::vector<LineMarks> Marks = present(Name).marks();
  const Recorded *Best = nullptr;
  double BestScore = 0, SecondScore = -Lead;
  for (const Recorded *Then : Candidates) {
    Bar Needed = BarFor(*Then);
    // Any short function fits somewhere in a long one.
    if (Needed.Evidence && Then->Marks.size() < Marks.size() / 2)
      continue;
    Alignment Aligned = alignLines(Then->Marks, Marks);
    if (Aligned.Fit < Needed.Fit || Aligned.Evidence < Needed.Evidence)
      continue;
    double Score = Aligned.Evidence * Aligned.Fit;
    if (Best)
      SecondScore = std::max(SecondScore, std::min(Score, BestScore));
    if (!Best || Score > BestScore)
      std::tie(Best, BestScore) = std::pair(Then, Score);
  }
  if (!Best || BestScore < SecondScore + Lead)
    return false;
  pair(Name, *Best);
  return true;
}

void Matcher::followLine(ArrayRef<StringRef> Now, ArrayRef<StringRef> Then) {
  for (StringRef Name : Now) {
    if (!isNew(Name))
      continue;
    SmallVector<const Recorded *> Gone, SameStem;
    for (StringRef Callee : Then)
      if (const Recorded *R = Records.find(Callee); isGone(*R))
        (stemOf(Callee) == stemOf(Name) ? SameStem : Gone).push_back(R);
    if (SameStem.size() == 1) {
      pair(Name, *SameStem.front());
      continue;
    }
    // Require the same family in two cases. A line may call many small inline
    // functions, not all of which leave code. And the targets of an indirect
    // call may still exist in other modules.
    if (present(Name).IsGeneric || is_contained(Now, UnknownCallee))
      erase_if(Gone, [&](const Recorded *R) {
        return familyOf(R->Name) != familyOf(Name);
      });
    erase_if(Gone, [&](const Recorded *R) {
      return any_of(Now,
                    [&](StringRef N) { return stemOf(N) == stemOf(R->Name); });
    });
    pairWithBest(Name, Gone, [](const Recorded &) { return AtSameCall; });
  }
}

void Matcher::followCalls() {
  // The list grows as it is walked.
  for (; NumFollowed < Result.Functions.size(); ++NumFollowed) {
    auto [Name, C] = Result.Functions.begin()[NumFollowed];
    for (const auto &[Offset, Line] : C.Then->lines())
      if (auto It = C.Lines.find(Offset); It != C.Lines.end())
        followLine(present(Name).lines().at(It->second).Callees, Line.Callees);
  }
}

void Matcher::searchFamily(StringRef Name) {
  SmallVector<const Recorded *> Candidates;
  for (const Recorded *Then : Records.ofFamily(familyOf(Name)))
    if (mayHaveBeen(Name, *Then))
      Candidates.push_back(Then);
  pairWithBest(Name, Candidates, [&](const Recorded &Then) {
    if (wasInFileOf(Name, Then))
      return InFamily;
    // It may be an overload of what the profile has, or another file's static.
    bool MayBeOther = Records.hasIdleNamesake(Name) || !Profile.numSymbols() ||
                      present(Name).IsGeneric;
    return MayBeOther ? InSameFile : InFamily;
  });
}

void Matcher::searchOutlines(StringRef Name) {
  const Present &Now = present(Name);
  if (Now.IsGeneric || Now.lines().empty())
    return;
  SmallSetVector<const Recorded *, 8> Candidates;
  auto Consider = [&](const Recorded *Then) {
    if (mayHaveBeen(Name, *Then) &&
        (fileTagOf(Then->Name).empty() == fileTagOf(Name).empty()))
      Candidates.insert(Then);
  };
  for (const auto &[Offset, Line] : Now.lines()) {
    for (StringRef Callee : Line.Callees) {
      auto It = Result.Functions.find(Callee);
      const Recorded *Then =
          It != Result.Functions.end() ? It->second.Then : Records.find(Callee);
      if (Then && Then->Callers.size() <= MaxCandidates / 4)
        for (StringRef Caller : Then->Callers)
          Consider(Records.find(Caller));
    }
  }
  if (ProfileOutline::List AsLong =
          Records.endingAt(Now.lines().rbegin()->first);
      Candidates.size() + AsLong.size() <= MaxCandidates)
    for_each(AsLong, Consider);
  pairWithBest(Name, Candidates.getArrayRef().take_front(MaxCandidates),
               [&](const Recorded &Then) {
                 return wasInFileOf(Name, Then) ? InSameFile : Anywhere;
               });
}

/// Clang numbers the OpenMP regions of a file in order, so adding one renames
/// those after it. Regions are therefore paired by their lines, best match
/// first. Of equal matches, one with the same name wins.
void Matcher::pairRegions() {
  std::vector<std::tuple<double, bool, StringRef, StringRef>> Pairs;
  for (const auto &[Name, Now] : Module.Functions) {
    if (!isRegion(Name))
      continue;
    for (const Recorded *Then :
         Records.ofFamily(familyOf(Name)).take_front(MaxCandidates)) {
      Alignment Aligned = alignLines(Then->Marks, Now.marks());
      if (Name == Then->Name || Aligned.Fit >= InFamily.Fit)
        Pairs.emplace_back(Aligned.Evidence, Name == Then->Name, Name,
                           Then->Name);
    }
  }
  sort(Pairs, std::greater());
  for (auto [Evidence, SameName, Name, Then] : Pairs)
    if (!Result.Functions.contains(Name) && !Taken.contains(Records.find(Then)))
      pair(Name, *Records.find(Then));
}

Rematching Matcher::run() && {
  pairRegions();
  for (StringRef Name : make_first_range(Module.Functions)) {
    const Recorded *Then = recordOf(Name);
    if (!Then || Then->Marks.empty() || isRegion(Name))
      continue;
    if (isNamesake(Name, *Then))
      Result.Namesakes.push_back(Name);
    else
      pair(Name, *Then);
  }
  followCalls();

  for (auto Search : {&Matcher::searchFamily, &Matcher::searchOutlines}) {
    for (const auto &[Name, Now] : Module.Functions) {
      if (!isNew(Name) || !(Now.IsEntry || formerFile(Name)))
        continue;
      (this->*Search)(Name);
      followCalls();
    }
  }

  for (StringRef Name : make_first_range(Module.Functions))
    if (Profile.neverRan(Name) || wasIdleElsewhere(Name))
      Result.Idle.push_back(Name);
  return std::move(Result);
}

Rematching linktune::rematch(const ModuleOutline &Module,
                             const SampleProfile &Profile,
                             const ProfileOutline &Recorded) {
  return Matcher(Module, Profile, Recorded).run();
}
