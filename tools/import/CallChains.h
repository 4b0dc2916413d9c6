//===- CallChains.h - Who calls whom, by call chains ------------*- C++ -*-===//
//
// Finds which calls enter each function, from the samples' call chains. That is
// the only evidence for the targets of indirect calls.
//
// Chains that follow frame pointers are often wrong. In code without frame
// pointers they hold whatever was on the stack. They also skip the caller of a
// function that has not set up its frame, or that was reached by a tail call.
// If main calls f, and f tail-calls g, the chain says that main called g.
//
// So a caller-callee pair is used only if the return address follows a call
// instruction and, for a chain from frame pointers, the callee has set one up.
// The pair is attributed to that instruction only if it is a direct call of the
// callee, or is indirect and has no more frequent target that itself calls the
// callee.
//
// The cost is one pass over the sampled functions' instructions, and a few
// look-ups for each distinct pair.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_IMPORT_CALLCHAINS_H
#define LINKTUNE_TOOLS_IMPORT_CALLCHAINS_H

#include "tools/import/HitFunctions.h"

namespace linktune {

/// Chains are weighted by time, not by calls. So they say only how the entries
/// of a function are shared among its callers.
struct CallChains {
  /// The number of chains, by the address of a call and the number of the
  /// function that it enters.
  std::map<CodeAddress, std::map<unsigned, double>> Through;
  /// By function, the number of chains that enter it from any caller.
  std::vector<double> Into;
};

CallChains findCallChains(const HitFunctions &Functions, const Samples &Seen);

} // namespace linktune

#endif // LINKTUNE_TOOLS_IMPORT_CALLCHAINS_H
