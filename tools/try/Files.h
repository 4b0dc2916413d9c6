//===- Files.h - Times, copies and trees of files ---------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_FILES_H
#define LINKTUNE_TOOLS_TRY_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace linktune::trial {

/// The functions that return a file's time give the epoch if it is unknown.
using FileTime = llvm::sys::TimePoint<>;
FileTime modificationTime(const llvm::Twine &Path);
/// The inode's change time. Unlike the modification time, programs such as gzip
/// and tar cannot set it back.
FileTime changeTime(const llvm::Twine &Path);
FileTime birthTime(const llvm::Twine &Path);
void setModificationTime(const llvm::Twine &Path, FileTime Time);

/// Whether \p Path is \p Folder, or is inside it. This compares only the
/// strings.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// Replaces \p To with a new file that has the contents and permissions of
/// \p From, and the modification time \p Time.
llvm::Error copyFile(llvm::StringRef From, llvm::StringRef To, FileTime Time);

/// Returns no entries if the folder cannot be read.
std::vector<llvm::sys::fs::directory_entry>
entriesOf(const llvm::Twine &Folder);

using Visitor = llvm::function_ref<llvm::Expected<bool>(
    llvm::StringRef Path, const llvm::sys::fs::basic_file_status &)>;
/// Visits everything under \p Top, each folder before its contents. It enters a
/// folder only if \p Visit returns true for it, and follows no symbolic link.
llvm::Error walk(llvm::StringRef Top, Visitor Visit);

/// Removes as much of \p Top as it can, and follows no symbolic link.
void removeTree(llvm::StringRef Top);

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_FILES_H
