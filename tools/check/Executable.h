//===- Executable.h - Where a linked program has code -----------*- C++ -*-===//
//
// `linktune check` judges a profile against a linked program, for which it has
// no IR. So it builds the outline (see plugin/profile/Outline.h) from DWARF.
// Each function and inlined call gives a source function, each row of the line
// table gives a line with code, and each call site gives a callee.
//
// The whole program is treated as one module, as in full LTO. It then goes
// through the same re-matching and judging as in a link. The debug information
// is read once, a compile unit at a time.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CHECK_EXECUTABLE_H
#define LINKTUNE_TOOLS_CHECK_EXECUTABLE_H

#include "plugin/profile/Match.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace linktune {
class SampleProfile;
} // namespace linktune

namespace linktune::report {

/// Judges \p Profile as a link would, against the executables and shared
/// libraries at \p Paths. Their functions, inlined or not, are read from their
/// line tables or from those of their debug files.
llvm::Expected<Match> matchExecutables(llvm::ArrayRef<std::string> Paths,
                                       SampleProfile &Profile);

/// Whether \p Object, which is at \p Path, has line tables that a profile can
/// be made from.
bool canBeRecorded(const llvm::object::ObjectFile &Object,
                   llvm::StringRef Path);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_CHECK_EXECUTABLE_H
