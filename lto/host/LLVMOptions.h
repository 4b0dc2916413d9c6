//===- LLVMOptions.h - Sets LLVM's global options ---------------*- C++ -*-===//
//
// Much of LLVM can be controlled only through its command-line options. They
// are global, so these functions may be called only before any pass runs. Each
// fails if this LLVM lacks an option that it needs.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_HOST_LLVMOPTIONS_H
#define LINKTUNE_LTO_HOST_LLVMOPTIONS_H

#include "lto/plan/ImportLists.h"
#include "lto/plan/LLVMDefaults.h"
#include "llvm/Support/Error.h"

namespace linktune {

/// Sets each option that the user has not set.
llvm::Error setDefaults(llvm::ArrayRef<LLVMDefault> Defaults);

/// The rule by which the thin link would choose imports.
llvm::Expected<PlainImportRule> readImportRule();

/// Makes the thin link import what \p Lists name.
llvm::Error setImportLists(llvm::ArrayRef<ImportList> Lists);

/// Parses those of the -mllvm \p Arguments that the plan depends on. LLD parses
/// them one at a time, and then starts the thin link without calling the
/// plugin, so the plan must be made before it has reached them all. LLD will
/// parse them again, with the same result.
llvm::Error parseAhead(llvm::ArrayRef<std::string> Arguments);

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_LLVMOPTIONS_H
