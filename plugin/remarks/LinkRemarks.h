//===- LinkRemarks.h - Remarks about a whole link ---------------*- C++ -*-===//
//
// Each back end writes the remarks of its own module, and none of them can say
// how well the profile fits the whole program. So once they have all finished,
// the link writes one more file of remarks, FILE.link.yaml.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_REMARKS_LINKREMARKS_H
#define LINKTUNE_PLUGIN_REMARKS_LINKREMARKS_H

#include "llvm/Support/Error.h"
#include <set>
#include <string>

namespace linktune {

class SampleProfile;
struct Match;

/// The totals over all the back ends that saved remarks.
struct SavedRemarks {
  std::set<std::string> Files;
  /// How many Definition remarks there were, before any threshold.
  uint64_t NumDefinitions = 0;
  /// The estimated size of the code before Linktune's inliner ran.
  uint64_t CodeBytes = 0;

  /// The file name that the linker was given for remarks, from which the others
  /// are derived. Files must not be empty.
  llvm::StringRef stem() const;
  std::string linkFile() const { return (stem() + ".link.yaml").str(); }
};

/// Removes the files that an earlier link, with other modules or another
/// profile, left under the same stem.
llvm::Error removeEarlierRemarks(const SavedRemarks &Saved);

llvm::Error writeLinkRemarks(const SavedRemarks &Saved, llvm::StringRef Output,
                             const SampleProfile &Profile,
                             const Match &Matched);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_REMARKS_LINKREMARKS_H
