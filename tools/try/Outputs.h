//===- Outputs.h - Whether two builds behave alike --------------*- C++ -*-===//
//
// An output may differ between runs of one build, as a date or the order of
// threads does. So the baseline's many runs show what is stable, and only that
// is asked of the other build. Given
//
//   baseline:  sum 42 pid 310      other:  sum 43 pid 334
//              sum 42 pid 322              sum 43 pid 347
//
// the phrase "sum 42" comes once in every run of the baseline and in none of
// the other's, so the output changed. The process numbers decide nothing. A
// phrase is a word, or two that are neighbours on a line.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_OUTPUTS_H
#define LINKTUNE_TOOLS_TRY_OUTPUTS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace linktune::trial {

/// Only so much of an output is read as words.
constexpr size_t MaxTextBytes = 1 << 22;

/// What the runs of one build gave for one output, such as the exit status.
struct Versions {
  /// Both builds must have samples from the same rounds, as an output may hold
  /// the time of day.
  void add(llvm::StringRef Text, bool IsSample = true);

  struct Version {
    unsigned Runs = 0, Samples = 0;
    /// Its start, if it was sampled or is one of the first two versions.
    std::optional<std::string> Text;
    bool IsWhole = false;
  };
  /// By digest, in the order in which they came.
  llvm::MapVector<uint64_t, Version, std::map<uint64_t, unsigned>> Seen;
  /// How a run crashed or hung, if one did.
  std::string Failure;
};

/// Each output by its name in a message, such as "standard output".
using Behaviour = std::map<std::string, Versions>;

struct Agreement {
  /// From best to worst.
  enum Kind { Same, Varies, Unclear, Changed } How = Same;
  /// The outputs that are that bad, which is all of them for Same.
  std::vector<std::string> Names;
  /// For the first of them, if it is unclear or changed: the reason, and a text
  /// from each build.
  std::string Reason, Expected, Found;

  llvm::StringRef word() const;
};

Agreement compare(const Behaviour &Baseline, const Behaviour &Other);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_OUTPUTS_H
