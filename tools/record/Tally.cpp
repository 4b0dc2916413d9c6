//===- Tally.cpp - The sum of a recording's bursts ------------------------===//

#include "tools/record/Tally.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

size_t Tally::add(Burst B) {
  size_t Known = All.Totals.size();
  All.add(B, B.Weight);
  if (!B.Stack.empty())
    Stacks[B.Stack] += {1, B.Seconds};
  if (Limit) {
    // Weighted reservoir sampling: the bursts with the smallest keys are a
    // sample drawn in proportion to weight.
    double Key = std::exponential_distribution<>(B.Weight)(Random);
    Reservoir.emplace(Key, std::move(B));
    if (Reservoir.size() > Limit)
      Reservoir.erase(std::prev(Reservoir.end()));
  }
  return All.Totals.size() - Known;
}

void Tally::Sum::add(const Burst &B, double Weight) {
  uint64_t Number = ++Counted.Bursts;
  Counted.Blocks += B.Blocks;
  ++Counted.Endings[size_t(B.Ends)];
  if (!B.Instruction.empty())
    ++Counted.Instructions[B.Instruction];
  Weights += Weight;
  SquaredWeights += Weight * Weight;
  // These endings recur at the same instructions, so the code just after one is
  // seen only if a thread happens to stop there. Count the lost length against
  // the coverage.
  if (is_contained({Ending::Unsupported, Ending::Undecodable, Ending::Fault},
                   B.Ends))
    HinderedWeights += Weight * (1 - B.Length);

  for (const Burst::Part &P : B.Parts) {
    Total &T =
        Totals.try_emplace({P.From.Begin, P.To}, Total{P.From, 0, Number})
            .first->second;
    T.Weighted += Weight * P.Share;
    if (T.OnlyBurst != Number)
      T.OnlyBurst = 0;
  }
}

std::pair<std::vector<Edge>, Evidence> Tally::finish() {
  Sum Kept = Limit ? Sum() : std::move(All);
  for (const Burst &B : make_second_range(Reservoir))
    Kept.add(B, 1);
  Evidence &Counted = Kept.Counted;
  if (Kept.Totals.empty())
    return {{}, Counted};

  // Every block of a burst but its last starts an edge.
  double MeanSteps = std::max(1.0, double(Counted.Blocks) / Counted.Bursts - 1);
  double Scale = MeanSteps * Kept.Weights / Kept.SquaredWeights;
  std::vector<Edge> Edges;
  Edges.reserve(Kept.Totals.size());
  double Seen = 0, SeenOnce = 0;
  for (const auto &[Key, T] : Kept.Totals) {
    // An edge that was seen must not round to zero, which means "never ran".
    double Count = std::max(1.0, T.Weighted * Scale);
    Edges.push_back({T.From, Key.second, uint64_t(std::llround(Count))});
    Seen += T.Weighted;
    SeenOnce += T.OnlyBurst ? T.Weighted : 0;
  }
  sort(Edges, [](const Edge &A, const Edge &B) {
    return std::tie(A.From.Begin, A.To) < std::tie(B.From.Begin, B.To);
  });
  Counted.Hindered = Kept.HinderedWeights / Kept.Weights;
  Counted.Unseen = 1 - (1 - SeenOnce / Seen) * (1 - Counted.Hindered);
  return {std::move(Edges), Counted};
}
