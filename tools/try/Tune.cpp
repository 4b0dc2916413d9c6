//===- Tune.cpp - Looks for better choices than the defaults --------------===//

#include "tools/try/Tune.h"
#include "tools/Flags.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// The inlining budgets to try, in percent: one on each side of the default.
static constexpr unsigned Budgets[] = {2, 30};

static void note(Attempt &A, const RaceResult &R, const Standing &S) {
  A.Speed = S.Speed;
  A.PeakMemory = median(S.Costs.PeakBytes) / median(R.Baseline.PeakBytes);
}

static bool agrees(const Standing &S) {
  return S.Outputs.How != Agreement::Changed;
}

Error Tuner::trySetting(ArrayRef<Value> Values, Choices &Chosen,
                        Variant &Best) {
  struct Entrant {
    size_t Attempt;
    const Choices &With;
    Variant Made;
  };
  std::vector<Entrant> Entrants;
  for (const auto &[Name, With] : Values) {
    Shown.begin("tuning: linking with " + Name);
    Expected<Variant> Made = Build.optimise(With, W.path("link-tuning.log"));
    if (!Made)
      return Made.takeError();
    Attempts.push_back({Name, "not faster", std::nullopt,
                        double(Made->Bytes) / Best.Bytes, 1,
                        Made->LinkSeconds});
    Entrants.push_back({Attempts.size() - 1, With, std::move(*Made)});
  }
  if (Entrants.empty())
    return Error::success();

  Shown.begin("tuning: timing those");
  auto Builds =
      to_vector(map_range(Entrants, [](const Entrant &E) { return &E.Made; }));
  Expected<RaceResult> First = race(T, Best, Builds, Seconds / 2, Shown);
  if (!First)
    return First.takeError();
  Entrant *Leader = nullptr;
  double Lead = 1 + Resolution;
  for (auto [E, S] : zip_equal(Entrants, First->Others)) {
    Attempt &A = Attempts[E.Attempt];
    note(A, *First, S);
    if (!agrees(S)) {
      A.Objection = "changed " + S.Outputs.Names[0];
    } else if (S.Speed.Speedup > 1 + Resolution) {
      A.Objection = "not the fastest";
      if (S.Speed.Speedup > Lead)
        std::tie(Leader, Lead) = std::pair(&E, S.Speed.Speedup);
    }
  }
  if (!Leader)
    return Error::success();

  Attempt &A = Attempts[Leader->Attempt];
  Shown.begin("tuning: timing " + A.Name + " again");
  Expected<RaceResult> Second =
      race(T, Best, {&Leader->Made}, Seconds / 2, Shown);
  if (!Second)
    return Second.takeError();
  const Standing &S = Second->Others[0];
  note(A, *Second, S);
  A.Objection = !agrees(S)            ? "changed " + S.Outputs.Names[0]
                : !S.Speed.isFaster() ? "did not win again"
                                      : "";
  if (A.Objection.empty()) {
    Chosen = Leader->With;
    Best = std::move(Leader->Made);
  }
  return Error::success();
}

Expected<std::vector<Attempt>> Tuner::tune(Choices &Chosen, Variant &Best) {
  std::vector<Value> Values;
  for (unsigned Budget : Budgets)
    Values.push_back({"an inlining budget of " + std::to_string(Budget) + "%",
                      {Budget, Chosen.Allocator}});
  if (Error E = trySetting(Values, Chosen, Best))
    return E;

  Values.clear();
  for (StringRef Name : Allocators) {
    if (Name == Chosen.Allocator)
      continue;
    // The flags go to every link of the build, but only an executable should be
    // linked with an allocator.
    if (Build.makesSharedLibrary()) {
      Attempts.push_back({Name.str(), "the build has shared libraries"});
      continue;
    }
    Expected<bool> IsThere = Build.findsLibrary(Name);
    if (!IsThere)
      return IsThere.takeError();
    if (*IsThere)
      Values.push_back({Name.str(), {Chosen.Budget, Name.str()}});
    else
      Attempts.push_back({Name.str(), "not installed"});
  }
  if (Error E = trySetting(Values, Chosen, Best))
    return E;
  return Attempts;
}
