//===- Messages.h - What record and import both say -------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CONVERT_MESSAGES_H
#define LINKTUNE_TOOLS_CONVERT_MESSAGES_H

#include "plugin/profile/RunNotes.h"
#include "tools/convert/Omissions.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Says in one line, on standard error, where the time of a recording went.
void printPlaces(const RunTimes &Times);

/// Tells the user what a profile leaves out.
struct OmissionNotice {
  const Omissions &Omitted;
  /// How much ran, and what that is counted in.
  uint64_t All;
  llvm::StringRef Units;
  /// The default advice for code that could be profiled if it were built
  /// differently.
  llvm::StringRef Advice;

  /// Prints the notice for a profile that was written, and that covers \p Used
  /// of All.
  void print(uint64_t Used) const;
  /// The error for a profile that was not written, because of \p Cause.
  llvm::Error asError(llvm::StringRef Cause) const;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_MESSAGES_H
