//===- Placement.h - From perf's addresses to a file's offsets --*- C++ -*-===//
//
// By default `perf script` shows no mappings, so where a process had a binary
// must be found from the symbols. A frame such as `55e9eb8ce12f parse+0xf` says
// where `parse` was, and a binary moves by whole pages. Names are not unique,
// and perf abridges them, so all the frames of a process vote.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_PLACEMENT_H
#define LINKTUNE_TOOLS_IMPORT_PLACEMENT_H

#include "tools/convert/BinaryFile.h"
#include "tools/import/PerfScript.h"

namespace linktune {

/// Fills in \p Places for the \p Sites of \p Script, which are in \p File. One
/// that cannot be placed stays zero. Fails if the symbols are another build's,
/// or if the text has too little to go by.
llvm::Error placeSites(BinaryFile &File, unsigned Number, llvm::StringRef Path,
                       const PerfScript &Script, llvm::ArrayRef<unsigned> Sites,
                       llvm::MutableArrayRef<CodeAddress> Places);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_PLACEMENT_H
