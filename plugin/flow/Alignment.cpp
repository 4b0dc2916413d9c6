//===- Alignment.cpp - Matches old source lines to new ones ---------------===//

#include "plugin/flow/Alignment.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;
using namespace linktune;

static constexpr int LineScore = 4, BlockScore = 1, CalleeScore = 6;
static constexpr int MissingBlock = -1, MissingCall = -2, EditPrice = 3;
/// The optimiser may drop or move an occasional line. So if a function mostly
/// fits unchanged, an alignment must add this much to the score to be used.
static constexpr int LeastGain = 3;
/// A few lines will match somewhere in any longer function, so in that case the
/// fit must be better than this.
static constexpr double LeastFit = 0.4;
/// An alignment must place at least this share of the samples that are placed
/// without it.
static constexpr double LeastKept = 0.9;
/// Further matching discriminators on one line do not add to its score.
static constexpr int MaxBlocks = 3;

/// How many lines a function's edits may add or remove above any one line.
static constexpr int32_t MaxShift = 250;

static int score(const LineMarks &Old, const LineMarks &New) {
  return LineScore +
         BlockScore * std::min(popcount(Old.Blocks & New.Blocks), MaxBlocks) +
         (Old.Callees & New.Callees ? CalleeScore : 0) +
         (Old.Blocks & ~New.Blocks ? MissingBlock : 0) +
         (Old.Callees && !New.Callees ? MissingCall : 0);
}

static unsigned firstFrom(ArrayRef<LineMarks> Lines, int32_t Offset) {
  return partition_point(
             Lines, [&](const LineMarks &L) { return L.Offset < Offset; }) -
         Lines.begin();
}

/// Pairs the lines that have the same offset, and returns the score.
static int alignInPlace(ArrayRef<LineMarks> Old, ArrayRef<LineMarks> New,
                        Alignment &Result) {
  int Score = 0;
  for (const LineMarks &Line : Old) {
    unsigned Index = firstFrom(New, Line.Offset);
    bool Found = Index < New.size() && New[Index].Offset == Line.Offset;
    Result.Now.push_back(Found ? Index : None);
    Score += Found ? score(Line, New[Index]) : 0;
  }
  return Score;
}

namespace {
/// A chain, by its score and its last pair.
struct Chain {
  int Score = 0;
  unsigned Last = None;
};
struct Pair {
  unsigned Old, New, Previous;
};
} // namespace

static Chain better(Chain A, Chain B) { return B.Score > A.Score ? B : A; }

static Chain findBestChain(ArrayRef<LineMarks> Old, ArrayRef<LineMarks> New,
                           std::vector<Pair> &Pairs) {
  // The best chain that ends with each shift, and that ends before each line.
  std::vector<Chain> ByShift(2 * MaxShift + 1, {-EditPrice});
  ByShift[MaxShift] = {};
  std::vector<Chain> Before(New.size() + 1);
  unsigned Reached = 0;
  for (auto [I, Line] : enumerate(Old)) {
    unsigned Begin = firstFrom(New, Line.Offset - MaxShift);
    unsigned End = firstFrom(New, Line.Offset + MaxShift + 1);
    for (; Reached < End; ++Reached)
      Before[Reached + 1] = Before[Reached];
    Chain WithThisLine;
    for (unsigned J = Begin; J < End; ++J) {
      Chain &Same = ByShift[New[J].Offset - Line.Offset + MaxShift];
      Chain From = better(Same, {Before[J].Score - EditPrice, Before[J].Last});
      Before[J] = better(Before[J], WithThisLine);
      Same = {From.Score + score(Line, New[J]), unsigned(Pairs.size())};
      Pairs.push_back({unsigned(I), J, From.Last});
      WithThisLine = better(WithThisLine, Same);
    }
    Before[End] = better(Before[End], WithThisLine);
  }
  return Before[Reached];
}

static double samplesPlaced(ArrayRef<LineMarks> Old, ArrayRef<unsigned> Now) {
  double Sum = 0;
  for (auto [Line, Index] : zip(Old, Now))
    Sum += Index == None ? 0 : Line.Samples;
  return Sum;
}

/// Whether \p New is just the few lines that survived when the function was
/// inlined with constant arguments. Those could match in other places too, and
/// must not be moved.
static bool isRemnant(ArrayRef<LineMarks> New, ArrayRef<unsigned> InPlace) {
  // The first line stands for the prologue, which an inlined copy never had.
  size_t Found = count_if(
      InPlace, [](unsigned Index) { return Index != None && Index != 0; });
  // Allow for a few lines that had no code in the recorded program.
  return 2 * New.size() < InPlace.size() && Found &&
         Found + Found / 4 + 1 >= New.size();
}

Alignment linktune::alignLines(ArrayRef<LineMarks> Old,
                               ArrayRef<LineMarks> New) {
  int Perfect = 0;
  for (const LineMarks &Line : Old)
    Perfect += score(Line, Line);

  Alignment Result;
  int Score = alignInPlace(Old, New, Result);
  int Needed =
      std::max<int>(Score + (2 * Score > Perfect ? LeastGain : 1),
                    Old.size() + 1 < New.size() ? LeastFit * Perfect + 1 : 0);
  if (Perfect - EditPrice >= Needed && !isRemnant(New, Result.Now)) {
    std::vector<Pair> Pairs;
    Chain Best = findBestChain(Old, New, Pairs);
    std::vector<unsigned> Now(Old.size(), None);
    for (unsigned P = Best.Last; P != None; P = Pairs[P].Previous)
      Now[Pairs[P].Old] = Pairs[P].New;
    // Stray lines in a line table can outnumber the few that ran.
    if (Best.Score >= Needed &&
        samplesPlaced(Old, Now) >= LeastKept * samplesPlaced(Old, Result.Now)) {
      Score = Best.Score;
      Result = {std::move(Now), /*Moved=*/true};
    }
  }
  Result.Evidence = double(Score) / LineScore;
  Result.Fit = Perfect ? double(Score) / Perfect : 0;
  return Result;
}
