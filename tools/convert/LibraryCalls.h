//===- LibraryCalls.h - What a call is bound to -----------------*- C++ -*-===//
//
// Names the library function that a call reaches, from the dynamic relocation
// of its GOT slot. This works even if the library is stripped.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_LIBRARYCALLS_H
#define LINKTUNE_TOOLS_CONVERT_LIBRARYCALLS_H

#include "tools/convert/BinaryFile.h"

namespace linktune {

class LibraryCalls {
public:
  explicit LibraryCalls(const BinaryFile &File);

  /// The function of another file that the call before \p Return is bound to,
  /// or nothing.
  llvm::StringRef calleeBefore(CodeAddress Return) const;

private:
  const BinaryFile &File;
  llvm::DenseMap<uint64_t, llvm::StringRef> SymbolInSlot;
};

/// Look-ahead records the third argument of every library call as if it were a
/// length. This keeps those values only for calls that copy, fill or compare
/// memory.
void dropOtherCalls(SeenValues &Values, const BinaryTable &Binaries);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_LIBRARYCALLS_H
