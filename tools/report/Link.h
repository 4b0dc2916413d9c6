//===- Link.h - What a link says of its profile -----------------*- C++ -*-===//
//
// The part of a report that comes from the link's own remarks: the fit of the
// profile, its histogram, and the recorded times.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_LINK_H
#define LINKTUNE_TOOLS_REPORT_LINK_H

#include "plugin/profile/Match.h"
#include "llvm/ADT/StringMap.h"

namespace linktune::report {

/// The lines of the profile whose counts lie from Least to twice that.
struct Bucket {
  uint64_t Least, Lines, Samples;
};

/// The part of the recorded CPU time, from 0 to 1, that was spent in one place.
struct TimeShare {
  enum Place { Program, Library, Kernel } Where;
  llvm::StringRef Name;
  double Share;
  /// Whether the profile has the counts of this code.
  bool IsSampled;
};

struct Link {
  llvm::StringRef Output, Profile, ProfileDigest;
  uint64_t CodeBytes = 0, HotCount = 0, ColdCount = 0;
  std::vector<Bucket> Histogram;
  Match Matched;
  /// The largest first. Empty if the profile does not say.
  std::vector<TimeShare> Time;
  /// The part of that time spent under the program's calls of each function of
  /// a shared library, by its symbol.
  llvm::StringMap<double> CalleeTime;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_LINK_H
