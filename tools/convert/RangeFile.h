//===- RangeFile.h - Counts in llvm-profgen's text form ---------*- C++ -*-===//
//
// Writes what `llvm-profgen --unsymbolized-profile --use-offset=0` reads: the
// number of ranges, a line `first-last:count` for each, the number of branches,
// and a line `from->to:count` for each. Addresses are link-time ones, in hex.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_RANGEFILE_H
#define LINKTUNE_TOOLS_CONVERT_RANGEFILE_H

#include "tools/convert/Counts.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Writes the part of the sorted \p Edges that lies in one binary.
llvm::Error writeRangeFile(llvm::StringRef Path, const BinaryTable &Binaries,
                           unsigned Binary, llvm::ArrayRef<Edge> Edges);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_RANGEFILE_H
