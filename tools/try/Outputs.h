//===- Outputs.h - Whether two builds behave alike --------------*- C++ -*-===//
//
// An output may differ between runs of one build, as a date or the order of
// threads does. So the baseline's many runs show what is stable, and only that
// is asked of the other build. Given
//
//   baseline:  sum 42 pid 310      other:  sum 43 pid 334
//              sum 42 pid 322              sum 43 pid 347
//
// the word "42" comes once in every run of the baseline and in none of the
// other's, so the output changed. The process numbers decide nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_TRY_OUTPUTS_H
#define LINKTUNE_TOOLS_TRY_OUTPUTS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace linktune::trial {

/// What the runs of one build gave for one output, such as the exit status.
class Versions {
public:
  void add(llvm::StringRef Text);

  struct Version {
    unsigned Runs = 0;
    /// Only the first few versions keep their text, and only its start.
    std::optional<std::string> Text;
    bool IsWhole = false;
  };
  /// By digest, in the order in which they came.
  llvm::MapVector<uint64_t, Version, std::map<uint64_t, unsigned>> Seen;
};

/// Each output by its name in a message, such as "standard output".
using Behaviour = std::map<std::string, Versions>;

struct Agreement {
  /// From best to worst.
  enum Kind { Same, Varies, Unclear, Changed } How = Same;
  /// The outputs that are that bad.
  std::vector<std::string> Names;
  /// For the first of them, if it is unclear or changed: the reason, and a text
  /// from each build.
  std::string Reason, Expected, Found;

  llvm::StringRef word() const;
};

Agreement compare(const Behaviour &Baseline, const Behaviour &Other);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_OUTPUTS_H
