//===- Race.cpp - Times builds against a baseline -------------------------===//

#include "tools/try/Race.h"
#include "tools/record/linux/System.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// The least number of rounds before a narrow interval ends a race. With fewer,
/// the interval is too often narrow by chance.
static constexpr size_t LeastRoundsIfPrecise = 10;

static std::string describe(const RaceResult &R) {
  std::string News = formatv("round {0}", R.rounds() + 1);
  if (R.rounds() >= LeastRounds && R.Others.size() == 1) {
    const Gain &G = R.Others[0].Speed;
    News += formatv(", {0:f3} ({1:f3} to {2:f3})", G.Speedup, G.Low, G.High);
  }
  return News;
}

Expected<RaceResult> trial::race(Test &T, const Variant &Baseline,
                                 ArrayRef<const Variant *> Others,
                                 double Seconds, Progress &Shown) {
  RaceResult R;
  R.Others.resize(Others.size());
  Behaviour Usual;
  std::vector<Behaviour> Found(Others.size());
  std::vector<std::tuple<const Variant *, Runs *, Behaviour *>> Entries = {
      {&Baseline, &R.Baseline, &Usual}, {&Baseline, &R.Copy, &Usual}};
  for (auto [Build, S, Outputs] : zip_equal(Others, R.Others, Found))
    Entries.emplace_back(Build, &S.Costs, &Outputs);
  auto CompareOutputs = [&] {
    for (auto [S, Outputs] : zip_equal(R.Others, Found))
      S.Outputs = compare(Usual, Outputs);
  };

  std::mt19937 Random(std::random_device{}());
  for (double Began = now();;) {
    Shown.setNews(describe(R));
    std::shuffle(Entries.begin(), Entries.end(), Random);
    for (auto [Build, Costs, Outputs] : Entries)
      if (Error E = T.measure(*Build, *Costs, *Outputs))
        return E;
    size_t Rounds = R.rounds();
    if (Rounds < LeastRounds)
      continue;

    for (Standing &S : R.Others)
      S.Speed =
          estimateGain(R.Baseline.Seconds, R.Copy.Seconds, S.Costs.Seconds);
    if (Rounds == LeastRounds)
      CompareOutputs();
    bool IsSettled = all_of(R.Others, [&](const Standing &S) {
      return S.Outputs.How == Agreement::Changed ||
             (S.Speed.IsPrecise && Rounds >= LeastRoundsIfPrecise);
    });
    if (IsSettled || (now() - Began) / Rounds * (Rounds + 1) > Seconds)
      break;
  }
  CompareOutputs();
  return R;
}
