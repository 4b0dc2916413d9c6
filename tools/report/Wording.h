//===- Wording.h - How a report puts things to its reader -------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_WORDING_H
#define LINKTUNE_TOOLS_REPORT_WORDING_H

#include "plugin/profile/Match.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace linktune::report {

/// A symbol as the source has it, with its parameters.
std::string fullName(llvm::StringRef Symbol);
/// The same without parameters or template arguments.
std::string shortName(llvm::StringRef Symbol);

/// What a "Reason" in a remark means to the user.
struct Advice {
  llvm::StringRef Title, Remedy;
};
Advice adviceFor(llvm::StringRef Reason);
/// How well a profile fits, with one word for a title. A good one has no
/// remedy.
Advice verdictOn(const Match &Matched);

/// \p Text without the characters that a terminal would obey.
std::string printable(llvm::StringRef Text);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_WORDING_H
