//===- RemarkFiles.h - Finds and reads saved remarks ------------*- C++ -*-===//
//
// A layer over LLVM's remark parsers. The YAML parser gives up on a file at its
// first fault, leaves quoted strings escaped, rejects a hotness above 32 bits,
// and is slow.
//
// So a YAML file is split at each "--- !" line. Unwanted remarks are skipped by
// their first lines, without parsing. The rest are parsed one at a time, in
// parallel batches, and their strings are unescaped afterwards. A damaged
// remark loses only itself, and memory use is bounded by the size of a batch.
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

/// Calls \p Visit, in order, on each of Linktune's remarks in the file whose
/// remark name \p Wanted accepts. A remark is valid only during the call, and
/// may lack its message and the locations of its keys. \p Visit returns false
/// if the remark is damaged. Even if an error is returned, every readable
/// remark has been visited.
llvm::Error
readRemarks(llvm::StringRef Path,
            llvm::function_ref<bool(llvm::StringRef Name)> Wanted,
            llvm::function_ref<bool(const llvm::remarks::Remark &)> Visit);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_REMARKFILES_H
