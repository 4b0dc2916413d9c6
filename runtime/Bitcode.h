//===- Bitcode.h - This folder's code, for a link to bring in ---*- C++ -*-===//

#ifndef LINKTUNE_RUNTIME_BITCODE_H
#define LINKTUNE_RUNTIME_BITCODE_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

/// The functions that FastPath.h describes.
llvm::StringRef fastPathsBitcode();

/// The code of FreeLists.h, without operators new and delete and with them.
llvm::StringRef mallocBitcode();
llvm::StringRef operatorsBitcode();

} // namespace linktune

#endif // LINKTUNE_RUNTIME_BITCODE_H
