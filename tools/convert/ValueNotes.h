//===- ValueNotes.h - Seen values, by source line ---------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CONVERT_VALUENOTES_H
#define LINKTUNE_TOOLS_CONVERT_VALUENOTES_H

#include "plugin/profile/ValueNote.h"
#include "tools/convert/Counts.h"
#include "tools/convert/FunctionSource.h"

namespace linktune {

/// The notes for those of \p Values that are in \p Source, and that have enough
/// counts to be reliable.
std::vector<ValueNote> notesFor(const FunctionSource &Source,
                                const SeenValues &Values);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_VALUENOTES_H
