//===- Files.h - Times, copies and trees of files ---------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_FILES_H
#define LINKTUNE_TOOLS_TRY_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace linktune::trial {

/// Each of these gives the earliest time if it cannot tell.
using FileTime = llvm::sys::TimePoint<>;
FileTime modificationTime(const llvm::Twine &Path);
/// Unlike that, no program can set it back, as gzip and tar do.
FileTime changeTime(const llvm::Twine &Path);
FileTime birthTime(const llvm::Twine &Path);
void setModificationTime(const llvm::Twine &Path, FileTime Time);

/// Whether \p Path is \p Folder, or is in it. Only the text counts.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// Makes \p To anew, with the contents and permissions of \p From.
llvm::Error copyFile(llvm::StringRef From, llvm::StringRef To, FileTime Time);

/// Nothing if the folder cannot be read.
std::vector<llvm::sys::fs::directory_entry>
entriesOf(const llvm::Twine &Folder);

using Visitor = llvm::function_ref<llvm::Expected<bool>(
    llvm::StringRef Path, const llvm::sys::fs::basic_file_status &)>;
/// Visits all that is under \p Top, a folder before its contents. It enters the
/// folders for which \p Visit gives true, and follows no link.
llvm::Error walk(llvm::StringRef Top, Visitor Visit);

/// Removes what it can, and follows no link.
void removeTree(llvm::StringRef Top);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_FILES_H
