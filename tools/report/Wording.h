//===- Wording.h - How a report puts things to its reader -------*- C++ -*-===//
//
// Formats names, locations and headings for the reader of a report.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_WORDING_H
#define LINKTUNE_TOOLS_REPORT_WORDING_H

#include "llvm/ADT/Twine.h"
#include <string>

namespace linktune::report {

/// A demangled symbol, without parameters or template arguments.
std::string shortName(llvm::StringRef Symbol);

std::string placeName(llvm::StringRef File, unsigned Line, unsigned Column);

/// A finding, and what to do about it.
struct Advice {
  llvm::StringRef Title, Remedy;
};

/// Starts a section of a report for the terminal.
void heading(llvm::raw_ostream &OS, const llvm::Twine &Title);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_WORDING_H
