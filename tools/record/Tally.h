//===- Tally.h - The sum of a recording's bursts ----------------*- C++ -*-===//
//
// Bursts are taken more often early in a run than late, so each counts in
// proportion to the time that it stands for. The sum is then scaled to the
// number of equal bursts that would be as informative (Kish's effective sample
// size): a count never claims more evidence than was gathered.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_TALLY_H
#define LINKTUNE_TOOLS_RECORD_TALLY_H

#include "tools/record/Burst.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <map>
#include <random>

namespace linktune {

/// How much a recording holds.
struct Evidence {
  uint64_t Bursts = 0, Blocks = 0;
  std::array<uint64_t, EndingCount> Endings = {};
  /// The share of execution on edges that only one burst took. It estimates the
  /// share on edges that no burst took (Good and Turing).
  double Unseen = 1;

  /// Whether the hot code and the ways through it are known.
  bool isEnough() const { return Bursts >= 50 && Unseen < 0.03; }
  /// Whether code that was never seen can be taken to be cold.
  bool isPlentiful() const {
    return Bursts >= 100 && Blocks >= 5000000 && Unseen < 0.01;
  }
};

class Tally {
public:
  /// With a nonzero \p Limit, keeps that many bursts, drawn evenly from the
  /// whole run, and counts them alike.
  explicit Tally(size_t Limit = 0) : Limit(Limit) {}

  void add(Burst B);

  /// How many bursts have been added, whether kept or not.
  uint64_t bursts() const { return BurstsAdded; }

  /// The edges, each once and in order of address. Call this once, at the end.
  std::pair<std::vector<Edge>, Evidence> finish();

private:
  struct Total {
    Block From;
    double Weighted = 0;
    /// The number of the only burst to take the edge, or else zero.
    uint64_t OnlyBurst = 0;
  };

  void count(const Burst &B, double Weight);

  size_t Limit;
  uint64_t BurstsAdded = 0;
  std::multimap<double, Burst> Reservoir;
  std::minstd_rand Random{std::random_device()()};
  llvm::DenseMap<std::pair<CodeAddress, CodeAddress>, Total> Totals;
  double Weights = 0, SquaredWeights = 0;
  Evidence Counted;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_TALLY_H
