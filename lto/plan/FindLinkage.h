//===- FindLinkage.h - Which runtime functions a link replaces --*- C++ -*-===//
//
// Linktune may give a call of strcmp a fast path only if it reaches the
// system's strcmp. A program may have its own: in an object, an archive or a
// shared library, as bitcode or not, or through --wrap, --defsym or a script. A
// back end sees none of that. So the link lists the functions that the system's
// C and C++ runtimes define, and marks as replaced those that any other input
// defines too.
//
// This does not repeat the linker's symbol resolution, so a definition counts
// even if its archive member is never used. That can only turn an optimisation
// off. The cost is one pass over the symbol table of each input.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_FINDLINKAGE_H
#define LINKTUNE_LTO_PLAN_FINDLINKAGE_H

#include "plugin/analysis/Linkage.h"
#include "llvm/Support/Error.h"

namespace linktune {

struct InputObject;
struct LinkerCommand;

/// Collects the definitions of a link's inputs.
class RuntimeSurvey {
public:
  llvm::Error add(const InputObject &Input);

  /// \p SawAll says that every input has been added.
  Linkage finish(const LinkerCommand &Command, bool SawAll) &&;

private:
  void define(llvm::StringRef Symbol, bool IsWeak, Provider By,
              llvm::StringRef Path);

  llvm::StringMap<Provider> Runtime;
  /// For each function in a static runtime, the folder of the first archive
  /// that defines it.
  llvm::StringMap<std::string> ArchiveOf;
  llvm::StringSet<> Own;
  bool CallsDelete = false;
};

/// The Linkage for a process that cannot see its link, but knows that it makes
/// an ordinary program: nothing is preemptible, and it uses the system's shared
/// C library. Only the few functions of that library that are often hot are
/// listed.
Linkage assumeOrdinary();

/// Whether all that assumeOrdinary() says is true of \p Actual.
bool isOrdinary(const Linkage &Actual);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_FINDLINKAGE_H
