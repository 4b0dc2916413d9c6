//===- Summary.h - Profile summaries as metadata ----------------*- C++ -*-===//
//
// ProfileSummary::getFromMD() returns null for some malformed summaries and
// crashes on others. This reader names the field at fault, and also accepts
// the two layouts that LLVM first used.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_SUMMARY_H
#define LINKTUNE_PLUGIN_PROFILE_SUMMARY_H

#include "llvm/IR/ProfileSummary.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Reads the value of a "ProfileSummary" module flag. What comes back is safe
/// to give to ProfileSummaryInfo, by way of ProfileSummary::getMD().
llvm::Expected<llvm::ProfileSummary> readSummary(const llvm::Metadata *MD);

/// Prints one "Name: value" line for each field and each row.
void printSummary(llvm::ProfileSummary Summary, llvm::raw_ostream &OS);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SUMMARY_H
