//===- Survey.h - The outline of a module's source functions ----*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H
#define LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H

#include "plugin/profile/Outline.h"

namespace llvm {
class Module;
class UniqueStringSaver;
} // namespace llvm

namespace linktune {

/// The names in the result are kept in \p Names, so that they outlast passes.
ModuleOutline surveyModule(const llvm::Module &M,
                           llvm::UniqueStringSaver &Names);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_COUNTS_SURVEY_H
