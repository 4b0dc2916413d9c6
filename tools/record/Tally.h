//===- Tally.h - The sum of a recording's bursts ----------------*- C++ -*-===//
//
// Adds up bursts into one count for each edge, and estimates how much of the
// program's execution they cover.
//
// Bursts are taken more often in some phases of a run than in others, so each
// is weighted by the work that it represents. The sum is then scaled to Kish's
// effective sample size, sum(w)^2 / sum(w^2). For example, four bursts with
// weights 3, 1, 1 and 1 count as three. So a count never suggests more evidence
// than was gathered.
//
// Coverage is a Good-Turing estimate: the share of execution on edges that only
// one burst took predicts the share on edges that none took.
//
// Adding a burst costs one hash table update for each of its edges. Memory
// grows with the number of distinct edges and stacks, not of bursts.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TALLY_H
#define LINKTUNE_TOOLS_RECORD_TALLY_H

#include "plugin/profile/RunNotes.h"
#include "tools/convert/Omissions.h"
#include "tools/record/Burst.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <map>
#include <random>

namespace linktune {

struct TimeSamples {
  uint64_t Count = 0;
  double Seconds = 0;

  void operator+=(const TimeSamples &More) {
    Count += More.Count;
    Seconds += More.Seconds;
  }
};
/// The bursts or samples by their call stacks.
using StackSamples = std::map<std::vector<CodeAddress>, TimeSamples>;

/// What became of a timer's samples.
struct TimerAccount {
  uint64_t Taken = 0, Lost = 0;
  /// The effective number of the samples taken, and those of them that could
  /// not be used.
  uint64_t Effective = 0;
  Omissions LeftOut;
};

/// How much a recording holds.
struct Evidence : RunEvidence {
  std::array<uint64_t, EndingCount> Endings = {};
  /// How many bursts each unsupported or undecodable instruction ended.
  std::map<std::string, uint64_t> Instructions;
  /// Whether some threads were left out altogether.
  bool IsPartial = false;
  /// A recording by the timer has this, and no bursts.
  std::optional<TimerAccount> Timed;

  /// Whether functions that were never seen can be taken to be cold. Cold code
  /// is only a few percent slower than unknown code, and most of the unseen
  /// edges lie in functions that were seen, so this needs less coverage.
  bool isPlentiful() const {
    return Bursts >= 50 && Blocks >= 2000000 && Unseen < 0.1 && !IsPartial;
  }
};

/// The result of a recording, by either method.
struct RecordedCounts {
  /// Sorted.
  std::vector<Edge> Edges;
  Evidence Gathered;
  StackSamples Stacks;
};

class Tally {
public:
  /// With a nonzero \p Limit, keeps only that many bursts, drawn evenly from
  /// the whole run, and gives them equal weights.
  explicit Tally(size_t Limit = 0) : Limit(Limit) {}

  /// Returns how many of the edges of \p B no earlier burst took.
  size_t add(Burst B);

  /// The edges, each once and in order of address. Call this once, at the end.
  std::pair<std::vector<Edge>, Evidence> finish();

  /// The stacks of all bursts, whether they were kept or not.
  const StackSamples &stacks() const { return Stacks; }

private:
  struct Total {
    Block From;
    double Weighted = 0;
    /// The number of the only burst to take the edge, or else zero.
    uint64_t OnlyBurst = 0;
  };
  struct Sum {
    void add(const Burst &B, double Weight);

    llvm::DenseMap<std::pair<CodeAddress, CodeAddress>, Total> Totals;
    double Weights = 0, SquaredWeights = 0, HinderedWeights = 0;
    Evidence Counted;
  };

  size_t Limit;
  std::multimap<double, Burst> Reservoir;
  std::minstd_rand Random{std::random_device()()};
  Sum All;
  StackSamples Stacks;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TALLY_H
