//===- Outputs.h - Whether two builds behave alike --------------*- C++ -*-===//
//
// Decides whether the optimised build behaves like the baseline. Comparing
// bytes is not enough, because an output may differ between runs of one build,
// as a date or the order of threads does. So the baseline's many runs show
// which parts are stable, and only those must match. For example:
//
//   baseline:  sum 42 pid 310      other:  sum 43 pid 334
//              sum 42 pid 322              sum 43 pid 347
//              ...                         ...
//
// "sum 42" occurs once in every run of the baseline, and in no run of the other
// build, so the output changed. The process IDs are ignored, because they vary
// in the baseline too.
//
// If the baseline always gives the same bytes, the other build must give them
// too. Otherwise each text is split into phrases: single words, and pairs of
// adjacent words on a line. Numbers that look like timings are masked. A phrase
// is stable if it has the same count in every sampled run of the baseline. The
// result depends on how many runs of the other build give a stable phrase
// another count, or have a word that the baseline never printed.
//
// The cost is linear in the size of the outputs. docs/guide/try.md has the
// thresholds.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_OUTPUTS_H
#define LINKTUNE_TOOLS_TRY_OUTPUTS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace linktune::trial {

/// Only this much of an output is split into words.
constexpr size_t MaxTextBytes = 1 << 22;

/// The distinct texts that the runs of one build gave for one output, such as
/// the standard output or the exit status.
struct Versions {
  /// Adds the text of one run. Only runs with \p IsSample are compared phrase
  /// by phrase. Both builds must be sampled in the same rounds, because an
  /// output may hold the time of day.
  void add(llvm::StringRef Text, bool IsSample = true);

  struct Version {
    unsigned Runs = 0, Samples = 0;
    /// The first MaxTextBytes of the text. It is kept only if this version was
    /// sampled, or is one of the first two.
    std::optional<std::string> Text;
    bool IsWhole = false;
  };
  /// The versions by their digests, in order of first appearance.
  llvm::MapVector<uint64_t, Version, std::map<uint64_t, unsigned>> Seen;
  /// How a run crashed or hung, if one did.
  std::string Failure;
};

/// All the outputs of one build. The key is the name that messages use, such as
/// "the standard output".
using Behaviour = std::map<std::string, Versions>;

struct Agreement {
  /// From best to worst.
  enum Kind { Same, Varies, Unclear, Changed } How = Same;
  /// The outputs that have this result. For Same, that is all of them.
  std::vector<std::string> Names;
  /// If the first of those is unclear or changed: the reason, and a text from
  /// each build.
  std::string Reason, Expected, Found;

  llvm::StringRef word() const;
};

Agreement compare(const Behaviour &Baseline, const Behaviour &Other);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_OUTPUTS_H
