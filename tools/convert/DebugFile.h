//===- DebugFile.h - Debug information kept apart ---------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_CONVERT_DEBUGFILE_H
#define LINKTUNE_TOOLS_CONVERT_DEBUGFILE_H

#include "llvm/Object/ObjectFile.h"

namespace llvm {
class DWARFUnit;
} // namespace llvm

namespace linktune {

/// The section of that name, if there is one.
std::optional<llvm::object::SectionRef>
findSection(const llvm::object::ObjectFile &Object, llvm::StringRef Name);

/// Finds the line tables of \p Stripped, which was read from \p Path, as a
/// debugger does: by build ID under \p DebugRoot, or by `.gnu_debuglink`. The
/// result holds no binary if \p Stripped has its own, or if none is found that
/// is of the same build and from Clang. That leaves out the system's libraries,
/// whose counts would only blur what is hot in the program.
llvm::object::OwningBinary<llvm::object::ObjectFile>
openDebugFile(const llvm::object::ObjectFile &Stripped, llvm::StringRef Path,
              llvm::StringRef DebugRoot = "/usr/lib/debug");

/// Whether \p Unit was compiled with -gsplit-dwarf, and its .dwo unit is
/// missing.
bool lacksSplitUnit(llvm::DWARFUnit &Unit);

inline constexpr char MissingSplitUnit[] =
    "its split debug information (.dwo files, or a .dwp) is missing, or is "
    "another build's";
inline constexpr char SplitUnitAdvice[] =
    "Keep the .dwo files where the build put them, or pack them with llvm-dwp "
    "into PROGRAM.dwp, beside the program.";

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_DEBUGFILE_H
