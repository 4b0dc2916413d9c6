//===- Executable.h - Where a linked program has code -----------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CHECK_EXECUTABLE_H
#define LINKTUNE_TOOLS_CHECK_EXECUTABLE_H

#include "plugin/profile/Match.h"
#include "llvm/Support/Error.h"

namespace linktune::report {

/// Adds to \p Shape the functions, inlined or not, that the line tables of the
/// executable or shared library at \p Path, or of its debug file, describe.
llvm::Error surveyExecutable(llvm::StringRef Path, const SampleProfile &Profile,
                             ProgramShape &Shape);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_CHECK_EXECUTABLE_H
