//===- CallTargets.h - Whom indirect calls call, by call chains -*- C++ -*-===//
//
// Chains that follow frame pointers are often wrong. Where code keeps none they
// hold whatever was on the stack, and they skip the caller of a function that
// has not set one up, or that was reached by a tail call. So a link counts only
// if its return address follows an indirect call, its callee keeps a frame
// pointer, and no other target of that call calls the callee itself.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_CALLTARGETS_H
#define LINKTUNE_TOOLS_IMPORT_CALLTARGETS_H

#include "tools/import/HitFunctions.h"

namespace linktune {

/// By the address of each indirect call, and the number of each function that
/// it was seen to call, how many calls that explains.
using CallTargets = std::map<CodeAddress, std::map<unsigned, double>>;

/// Chains are weighted by time, not by calls. So they only share out among its
/// call sites each function's \p Unexplained entries: those of no direct call.
CallTargets findCallTargets(const HitFunctions &Functions, const Samples &Seen,
                            llvm::ArrayRef<double> Unexplained);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_CALLTARGETS_H
