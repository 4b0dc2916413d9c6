//===- Tally.cpp - The sum of a recording's bursts ------------------------===//

#include "tools/record/Tally.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

void Tally::add(Burst B) {
  ++BurstsAdded;
  if (!Limit)
    return count(B, B.Weight);
  // The smallest of these keys are a sample drawn in proportion to weight.
  double Key = std::exponential_distribution<>(B.Weight)(Random);
  Reservoir.emplace(Key, std::move(B));
  if (Reservoir.size() > Limit)
    Reservoir.erase(std::prev(Reservoir.end()));
}

void Tally::count(const Burst &B, double Weight) {
  uint64_t Number = ++Counted.Bursts;
  Counted.Blocks += B.Blocks;
  ++Counted.Endings[size_t(B.Ends)];
  Weights += Weight * B.Blocks;
  SquaredWeights += Weight * Weight * B.Blocks;
  for (const Edge &E : B.Edges) {
    Total &T =
        Totals.try_emplace({E.From.Begin, E.To}, Total{E.From, 0, Number})
            .first->second;
    T.Weighted += Weight * E.Count;
    if (T.OnlyBurst != Number)
      T.OnlyBurst = 0;
  }
}

std::pair<std::vector<Edge>, Evidence> Tally::finish() {
  for (const auto &[Key, B] : std::exchange(Reservoir, {}))
    count(B, 1);

  std::vector<Edge> Edges;
  Edges.reserve(Totals.size());
  double All = 0, SeenOnce = 0;
  for (const auto &[Key, T] : std::exchange(Totals, decltype(Totals)())) {
    // What was seen to run must not pass for code that never does.
    double Count = std::max(1.0, T.Weighted * Weights / SquaredWeights);
    Edges.push_back({T.From, Key.second, uint64_t(std::llround(Count))});
    All += T.Weighted;
    SeenOnce += T.OnlyBurst ? T.Weighted : 0;
  }
  sort(Edges, [](const Edge &A, const Edge &B) {
    return std::tie(A.From.Begin, A.To) < std::tie(B.From.Begin, B.To);
  });
  if (All > 0)
    Counted.Unseen = SeenOnce / All;
  return {std::move(Edges), Counted};
}
