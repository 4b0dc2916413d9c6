//===- LLVMOptions.h - Sets LLVM's global options ---------------*- C++ -*-===//
//
// Much of LLVM can be steered only by its command-line options. They are
// global, so these functions are only for the time before any pass runs. Each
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

/// Has the thin link follow \p Lists.
llvm::Error setImportLists(llvm::ArrayRef<ImportList> Lists);

/// LLD parses its -mllvm \p Arguments one at a time, and then goes on to the
/// thin link with no word to a plugin. So the plan must be made while some are
/// still to come. This parses now those that a plan depends on. LLD will parse
/// them again, to the same effect.
llvm::Error parseAhead(llvm::ArrayRef<std::string> Arguments);

} // namespace linktune

#endif // LINKTUNE_LTO_HOST_LLVMOPTIONS_H
