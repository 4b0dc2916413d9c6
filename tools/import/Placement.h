//===- Placement.h - From perf's addresses to a file's offsets --*- C++ -*-===//
//
// By default `perf script` prints no mappings, so a binary's load address must
// be worked out from the symbols. The frame `55e9eb8ce12f parse+0xf` says that
// `parse` was at 0x55e9eb8ce120. A binary is loaded at a page boundary, so the
// candidates are the symbols that match that name and whose file offset ends in
// 0x120. Each candidate implies a load address.
//
// Names are not unique, and perf abbreviates them, so a frame may have several
// candidates. It takes the one whose load address is implied by the most
// functions of the same process.
//
// Symbols are indexed by their offset in a page, so each distinct function in
// the text is compared with only a small fraction of them.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_PLACEMENT_H
#define LINKTUNE_TOOLS_IMPORT_PLACEMENT_H

#include "tools/convert/BinaryFile.h"
#include "tools/import/PerfScript.h"

namespace linktune {

/// Fills in \p Places for the \p Sites of \p Script, which are in \p File. A
/// site that cannot be resolved stays zero. Fails if the symbols are from
/// another build, or if the text has too little information.
llvm::Error placeSites(BinaryFile &File, unsigned Number, llvm::StringRef Path,
                       const PerfScript &Script, llvm::ArrayRef<unsigned> Sites,
                       llvm::MutableArrayRef<CodeAddress> Places);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_PLACEMENT_H
