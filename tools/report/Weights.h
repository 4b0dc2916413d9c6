//===- Weights.h - What became of the branch weights ------------*- C++ -*-===//
//
// Sums up the remarks of -linktune-audit-weights. Only the hottest places are
// kept, so memory does not grow with the number of remarks.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_WEIGHTS_H
#define LINKTUNE_TOOLS_REPORT_WEIGHTS_H

#include "plugin/remarks/Schema.h"
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace linktune::report {

/// The word for \p How in a report.
const char *wordFor(Fate How);

/// One select, branch or switch. The hottest sorts first.
struct DamagedPlace {
  Fate How = Fate::Lost;
  uint64_t Count = 0;
  std::string Pass, Choice, Function, File;
  unsigned Line = 0, Column = 0;

  bool operator<(const DamagedPlace &Other) const;
};

struct HottestPlaces {
  static constexpr size_t Limit = 1000;
  std::multiset<DamagedPlace> Kept;
  /// The number of places, including those that were not kept.
  uint64_t Total = 0;
};

/// The totals for the weights that one pass dropped or left wrong.
struct PassDamage {
  struct Sum {
    uint64_t Places = 0, Count = 0;
    void add(uint64_t PlaceCount);
  };

  std::string Pass;
  Sum All, Mended;
  std::array<Sum, AllFates.size()> ByKind;
};

/// How often selects, or branches, ran, and how often without weights.
struct Coverage {
  uint64_t Total = 0, Lost = 0, WithoutOrigin = 0;
  void add(const Coverage &Other);
};

class WeightAudit {
public:
  void add(DamagedPlace Place);
  /// The one whose places ran most often comes first.
  std::vector<PassDamage> rankedPasses() const;

  Coverage Selects, Branches;
  HottestPlaces Unmended, Mended;

private:
  std::map<std::string, PassDamage> Passes;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_WEIGHTS_H
