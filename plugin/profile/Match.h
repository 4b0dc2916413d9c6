//===- Match.h - How well a profile fits a program --------------*- C++ -*-===//
//
// A profile knows a place by the name of its function and its distance from
// that function's first line. So it goes wrong in two ways: the name is not in
// the program, or the function was edited and its samples land on other lines.
// Nothing in a profile records an edit, but two things give one away: samples
// on lines that have no code, and calls that are all on other lines now.
//
// The link describes the program from its IR, and `linktune check` from its
// debug information. Both are judged here.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_MATCH_H
#define LINKTUNE_PLUGIN_PROFILE_MATCH_H

#include "plugin/profile/Outline.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace linktune {

class SampleProfile;

/// What re-matching made of one function of the profile.
struct Recovery {
  bool Renamed = false, Moved = false;
  /// Its lines that found a place.
  llvm::DenseSet<uint32_t> Lines = llvm::DenseSet<uint32_t>();
};

/// The functions of a program, as far as one profile speaks of them.
class ProgramShape {
public:
  ProgramShape() = default;
  /// A copy would refer to the strings of the original.
  ProgramShape(ProgramShape &&) = default;
  ProgramShape &operator=(ProgramShape &&) = default;

  /// Notes that the program has a function, with code where \p Code says, and
  /// perhaps elsewhere too. It keeps no reference to their strings.
  void add(llvm::StringRef LinkageName, const FunctionOutline &Code,
           const SampleProfile &Profile);
  void addRecovery(uint64_t NameHash, const Recovery &Found);

  const FunctionOutline *find(uint64_t NameHash) const;
  const Recovery *findRecovery(uint64_t NameHash) const;
  /// Whether a static function without samples differs from \p Name only in the
  /// suffix that is made from the path of its source file.
  bool hasNamesake(llvm::StringRef Name) const;

private:
  std::map<uint64_t, FunctionOutline> Sampled;
  llvm::StringSet<> CalleeNames;
  std::map<uint64_t, Recovery> Recovered;
  llvm::DenseSet<uint64_t> UnsampledStatics;
};

/// From best to worst.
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
};

struct Match {
  /// The most samples first.
  std::vector<FunctionMatch> Functions;
  /// What the recordings say of themselves, if they do.
  std::optional<bool> RecordedEnough;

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
};

Match matchProfile(const SampleProfile &Profile, const ProgramShape &Program);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_MATCH_H
