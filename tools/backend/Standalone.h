//===- Standalone.h - An object that no thin link has seen ------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_BACKEND_STANDALONE_H
#define LINKTUNE_TOOLS_BACKEND_STANDALONE_H

#include "llvm/Bitcode/BitcodeReader.h"

namespace linktune::backend {

/// Rewrites the \p Modules of a ThinLTO object as one that needs nothing from a
/// thin link, and saves it at \p Path. Returns false, and saves nothing, if the
/// object needs no rewriting.
llvm::Expected<bool>
writeStandalone(llvm::MutableArrayRef<llvm::BitcodeModule> Modules,
                llvm::StringRef Path);

} // namespace linktune::backend

#endif // LINKTUNE_TOOLS_BACKEND_STANDALONE_H
