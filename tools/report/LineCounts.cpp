//===- LineCounts.cpp - Reconciles a function's counts --------------------===//

#include "tools/report/LineCounts.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

/// The probability of a branch that ran fewer times than this is doubtful.
static constexpr uint64_t FewRuns = 20;

uint64_t LineCounts::Ways::total() const {
  uint64_t Sum = 0;
  for (uint64_t Count : make_second_range(To))
    addTo(Sum, Count);
  return Sum;
}

void LineCounts::Ways::add(const Ways &Other) {
  Column = std::min(Column, Other.Column);
  for (auto [Number, Count] : Other.To)
    addTo(To[Number], Count);
  addTo(Estimated, Other.Estimated);
}

void LineCounts::add(LineCounts Other) {
  SamplesPlaced = std::max(SamplesPlaced, Other.SamplesPlaced);
  addTo(SamplesTaken, Other.SamplesTaken);
  for (const auto &[Number, L] : Other.Lines) {
    addTo(Lines[Number].Count, L.Count);
    addTo(Lines[Number].EstimatedCount, L.EstimatedCount);
  }
  for (const auto &[Number, W] : Other.Branches)
    Branches[Number].add(W);
  // The choice must not depend on the order of the files.
  if (std::pair(Other.Guards.size(), Other.Guards) >
      std::pair(Guards.size(), Guards))
    Guards = std::move(Other.Guards);
  for (auto [Arm, Guard] : Other.Arms)
    Arms[Arm] = std::max(Arms[Arm], Guard);
  for (auto [Number, Depth] : Other.Depths)
    Depths[Number] = std::max(Depths[Number], Depth);
  ReturnLine = std::max(ReturnLine, Other.ReturnLine);
  addTo(Returns, Other.Returns);
}

static void raise(Line &L, uint64_t Least) {
  if (Least <= L.Count)
    return;
  L.Doubtful |= isFarAbove(Least, L.Count);
  addTo(L.EstimatedCount, Least - L.Count);
  L.Count = Least;
}

/// A guard comes before its lines, so going backwards reaches the whole chain.
void LineCounts::raiseGuards() {
  // Arms come last. After jump threading, what remains of a branch lies on a
  // cold path, and the guards of that path must not be raised along with it.
  for (const auto *Relation : {&Guards, &Arms}) {
    for (auto [Number, Above] : reverse(*Relation)) {
      auto Guarded = Lines.find(Number), Guard = Lines.find(Above);
      // The copy that showed a guard may have lost a loop that others have.
      if (Guarded != Lines.end() && Guard != Lines.end() &&
          Depths[Number] <= Depths[Above])
        raise(Guard->second, Guarded->second.Count);
    }
  }
  // A function runs its first line whenever it runs at all.
  if (!Lines.empty())
    raise(Lines.begin()->second, scaleCount(Returns, scale()));
}

/// Joins the destinations that belong to one arm of the branch on line
/// \p Number. One arm never guards another. So if one destination guards a
/// second, they are the same arm, and the second comes from a copy that lacks
/// the arm's first line.
void LineCounts::joinWays(unsigned Number, Ways &W) const {
  std::map<unsigned, uint64_t> Joined;
  for (auto [To, Count] : W.To) {
    unsigned First = To == Return && ReturnLine > Number ? ReturnLine : To;
    for (auto It = Guards.find(First);
         It != Guards.end() && It->second > Number;
         It = Guards.find(It->second))
      if (W.To.count(It->second))
        First = It->second;
    addTo(Joined[First], Count);
  }
  W.To = std::move(Joined);
}

/// Returns the most frequent destination that is a known line, or nothing if
/// the branch has fewer than two destinations.
std::optional<Branch> LineCounts::choose(const Ways &W, double Scale) const {
  std::optional<Branch> Best;
  uint64_t Total = W.total();
  for (auto [To, Count] : W.To)
    if (To != Unknown && To != Return && (!Best || Count > Best->Taken))
      Best = {W.Column, To, Count, scaleCount(Total, Scale),
              W.Estimated > Total / 2};
  if (!Best || !Best->Total || W.To.size() < 2)
    return std::nullopt;
  Best->Taken = scaleCount(Best->Taken, Scale);
  return Best;
}

std::map<unsigned, Line> LineCounts::reconcile(bool KnowsLoops) && {
  if (auto It = Lines.find(ReturnLine); ReturnLine && It != Lines.end())
    It->second.Count = std::max(It->second.Count, Returns);
  double Scale = scale();
  for (Line &L : make_second_range(Lines)) {
    L.Count = scaleCount(L.Count, Scale);
    L.EstimatedCount = scaleCount(L.EstimatedCount, Scale);
  }
  raiseGuards();

  for (auto &[Number, W] : Branches) {
    auto Found = Lines.find(Number);
    if (Found == Lines.end())
      continue;
    Line &L = Found->second;
    joinWays(Number, W);
    // A rotated loop tests once more than its line counts, on the way in.
    L.Choice = choose(W, std::min(Scale, double(L.Count) / W.total()));
    if (!L.Choice)
      continue;
    Branch &B = *L.Choice;
    auto To = Lines.find(B.DestinationLine);
    B.Doubtful = B.Total < FewRuns || isFarAbove(L.Count, B.Total) ||
                 To == Lines.end() || isFarAbove(B.Taken, To->second.Count) ||
                 (B.DestinationLine < Number && !KnowsLoops);
  }
  return std::move(Lines);
}
