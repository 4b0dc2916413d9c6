//===- Match.h - How well a profile fits a program --------------*- C++ -*-===//
//
// Reduces the fit of each function, which Shape.h finds, to one verdict on the
// whole profile. The link, its report and `linktune check` all use this, so
// they agree. docs/internals/matching.md gives the rules.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_MATCH_H
#define LINKTUNE_PLUGIN_PROFILE_MATCH_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace linktune {

/// From best to worst. A function that the program once had and now lacks is
/// renamed, whether or not it was found again.
enum class Fit { Matched, Stale, Renamed, Unmatched };

/// The word for \p How in remarks and JSON, and the reverse.
llvm::StringRef nameOf(Fit How);
std::optional<Fit> parseFit(llvm::StringRef Name);

struct FunctionMatch {
  std::string Name;
  Fit How;
  /// The sum of its lines' counts, over all its inlined copies. For a function
  /// that the program lacks, this includes everything that was inlined into it.
  uint64_t Samples;
  /// For a stale or renamed function, how many of those re-matching placed.
  uint64_t Recovered = 0;

  uint64_t lost() const {
    return How == Fit::Matched ? 0 : Samples - Recovered;
  }
};

enum class Verdict {
  Good,
  /// It fits, but too little was recorded.
  Thin,
  /// Much of it is of code that is not in this program.
  Partial,
  /// The program's code has changed since it was recorded.
  Stale,
  /// It was recorded from other programs.
  Unrelated
};

struct Match {
  /// Sorted by samples, largest first.
  std::vector<FunctionMatch> Functions;
  /// Whether the recordings were enough, if the profile has notes that say.
  std::optional<bool> RecordedEnough;
  /// Whether every module was seen. If not, a function that seems unmatched may
  /// be in one of the others.
  bool SawAll = true;
  /// Whether a file with this program's name was recorded, and some of that
  /// code still fits.
  bool HasRecordedName = false;
  /// Whether the profile is known to hold nothing but this program.
  bool IsAllOurs = false;

  void sort();
  uint64_t samples() const;
  uint64_t samples(Fit How) const;
  uint64_t recovered() const;
  /// Whether \p F is known to be this program's, and not another's in the same
  /// profile.
  bool isOurs(const FunctionMatch &F) const;
  size_t numFunctions(Fit How) const;
  /// The share of all samples that have this fit, from 0 to 1.
  double share(Fit How) const;
  /// Whether enough samples match to tell hot code from cold.
  bool isEnough() const;

  /// Meant is the samples that may belong to this program. Changed is those of
  /// them in stale and renamed functions. Lost is the changed ones that
  /// re-matching could not place.
  struct Changes {
    uint64_t Meant = 0, Changed = 0, Lost = 0;
  };
  Changes changes() const;

  Verdict verdict() const;
};

/// Whether unrelated programs may share this name, as they do `main` and the
/// functions of the C++ and Rust standard libraries.
bool isCommonName(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_MATCH_H
