//===- Survey.h - The outline of a module's source functions ----*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H

#include "plugin/profile/Outline.h"

namespace llvm {
class DISubprogram;
class Module;
} // namespace llvm

namespace linktune {

/// Gives the name that a function has in an outline, in a string that outlasts
/// passes. \p Source is null if the function has no debug information.
using Speller = llvm::function_ref<llvm::StringRef(
    llvm::StringRef Name, const llvm::DISubprogram *Source)>;

ModuleOutline surveyModule(const llvm::Module &M, Speller Spell);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H
