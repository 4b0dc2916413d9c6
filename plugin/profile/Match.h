//===- Match.h - How well a profile fits a program --------------*- C++ -*-===//
//
// The one verdict that the link, its report and `linktune check` all give.
// Shape.h finds the fit of each function.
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
  /// The counts of its lines in all its copies. A function that the program
  /// lacks also takes those of all that was inlined into it.
  uint64_t Samples;
  /// Those of a stale or renamed function that re-matching found a place for.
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
  /// It is about other programs.
  Unrelated
};

struct Match {
  /// The most samples first.
  std::vector<FunctionMatch> Functions;
  /// What the recordings say of themselves, if they do.
  std::optional<bool> RecordedEnough;
  /// Otherwise what seems unmatched may be in a module that was not seen.
  bool SawAll = true;
  /// Whether a file of its name was recorded, and some of that code still fits.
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
  /// Of all samples, from 0 to 1.
  double share(Fit How) const;
  /// Whether enough samples match to tell hot code from cold.
  bool isEnough() const;

  /// The samples of this program: all that may be its, those in stale and
  /// renamed functions, and those of them that have found no place.
  struct Changes {
    uint64_t Meant = 0, Changed = 0, Lost = 0;
  };
  Changes changes() const;

  Verdict verdict() const;
};

/// Whether any program may have a function of this name.
bool isCommonName(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_MATCH_H
