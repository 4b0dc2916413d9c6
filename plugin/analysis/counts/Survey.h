//===- Survey.h - The outline of a module's source functions ----*- C++ -*-===//
//
// Lists what re-matching needs to know of a module: for each source function,
// inlined or not, which lines have code and what they call. See
// docs/internals/matching.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H

#include "plugin/profile/Outline.h"

namespace llvm {
class DISubprogram;
class Module;
} // namespace llvm

namespace linktune {

/// Returns the name to use for a function in the outline. The string must
/// outlive the passes. \p Source is null if the function has no debug
/// information.
using Speller = llvm::function_ref<llvm::StringRef(
    llvm::StringRef Name, const llvm::DISubprogram *Source)>;

ModuleOutline surveyModule(const llvm::Module &M, Speller Spell);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H
