//===- Folding.h - Shares out the counts of folded functions ----*- C++ -*-===//
//
// Functions that the linker has folded are one piece of code, with one set of
// counts. Each takes the share of them that its own calls have of all the
// calls. The callers may be folded too:
//
//      main --3--> a1 --> b1         The code of a calls that of b. Three
//      main --1--> a2 --> b2         quarters of those calls are a1's, to b1.
//
// So shares are passed down the calls, round after round, until they settle.
//
// An indirect call does not say which function it meant. Such calls are shared
// evenly by the functions that no other call reached, or else by all.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_FOLDING_H
#define LINKTUNE_TOOLS_CONVERT_FOLDING_H

#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <vector>

namespace linktune {

/// One of the functions that were folded together.
struct Twin {
  unsigned Group, Member;
};

/// Some code ran Count times, and called code that was folded.
struct TwinCall {
  /// If that code is folded too, the function whose view of the call this is.
  std::optional<Twin> Caller;
  Twin Callee;
  double Count;
};

struct TwinGroup {
  unsigned Size;
  /// How often the code was entered, by the calls that are listed or by others.
  double Entries;
};

struct TwinShare {
  double OfCounts = 0, OfUnnamedCalls = 0;
};

/// For each group, the shares of its members. Each kind adds up to one.
std::vector<std::vector<TwinShare>> shareOut(llvm::ArrayRef<TwinGroup> Groups,
                                             llvm::ArrayRef<TwinCall> Calls);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FOLDING_H
