//===- BranchRecords.h - A profile from hardware branch records -*- C++ -*-===//
//
// Two consecutive branch records show that the code between them ran straight
// through. That stretch is a "run". This checks the runs against the machine
// code, and has llvm-profgen make a profile from them. By itself, llvm-profgen
// reads only one binary at one load address. So it is run once for each binary,
// on ranges and branches that are already at link-time addresses.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_BRANCHRECORDS_H
#define LINKTUNE_TOOLS_IMPORT_BRANCHRECORDS_H

#include "tools/convert/Profile.h"
#include "tools/import/Samples.h"

namespace linktune {

/// The runs of \p Seen, sorted, without those that cannot have happened. Fails
/// if those are so many that some kinds of branch must be missing.
llvm::Expected<std::vector<Edge>> countFromBranches(Samples &Seen);

/// The error for records that leave some kinds of branch out.
llvm::Error partialBranchRecords(const llvm::Twine &Evidence);

/// Returns how many functions the profile has. With none, it is not written.
llvm::Expected<size_t> writeByProfgen(llvm::StringRef Path,
                                      ProfileFormat Format, const Samples &Seen,
                                      llvm::ArrayRef<Edge> Edges);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_BRANCHRECORDS_H
