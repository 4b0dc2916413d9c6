//===- Wording.h - How a report puts things to its reader -------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_WORDING_H
#define LINKTUNE_TOOLS_REPORT_WORDING_H

#include "llvm/ADT/Twine.h"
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

/// \p Text without the characters that a terminal would obey.
std::string printable(llvm::StringRef Text);
/// Starts a section of a report for the terminal.
void heading(llvm::raw_ostream &OS, const llvm::Twine &Title);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_WORDING_H
