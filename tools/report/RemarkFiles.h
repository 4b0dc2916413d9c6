//===- RemarkFiles.h - Finds and reads saved remarks ------------*- C++ -*-===//
//
// A thin layer over LLVM's parsers. The one for YAML gives up on a file at its
// first fault, leaves quoted strings escaped, refuses a hotness past 32 bits,
// and is slow. So it is handed one wanted remark at a time, on all processors,
// and its strings are mended.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_REMARKFILES_H
#define LINKTUNE_TOOLS_REPORT_REMARKFILES_H

#include "llvm/Remarks/Remark.h"
#include "llvm/Support/Error.h"

namespace linktune::report {

/// Whether Clang or LLD gives remarks a name like \p Path, such as a.opt.yaml
/// or a.opt.ld.yaml.thin.1.yaml.
bool looksLikeRemarks(llvm::StringRef Path);

/// The files that \p Paths name, each once, with the files of remarks in any
/// folder among them.
llvm::Expected<std::vector<std::string>>
findRemarkFiles(llvm::ArrayRef<std::string> Paths);

/// Visits in order each of Linktune's remarks in a file whose name is \p
/// Wanted. A remark lives only as long as the visit, and may lack its message
/// and the places of its keys. \p Visit returns false if it finds one damaged.
/// After an error, all that could be read has still been visited.
llvm::Error
readRemarks(llvm::StringRef Path,
            llvm::function_ref<bool(llvm::StringRef Name)> Wanted,
            llvm::function_ref<bool(const llvm::remarks::Remark &)> Visit);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_REMARKFILES_H
