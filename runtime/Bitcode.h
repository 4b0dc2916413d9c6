//===- Bitcode.h - This folder's code, for a link to bring in ---*- C++ -*-===//

#ifndef LINKTUNE_RUNTIME_BITCODE_H
#define LINKTUNE_RUNTIME_BITCODE_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

/// The functions that FastPath.h describes.
llvm::StringRef fastPathsBitcode();

/// The operators of FreeLists.cpp.
llvm::StringRef freeListsBitcode();

} // namespace linktune

#endif // LINKTUNE_RUNTIME_BITCODE_H
