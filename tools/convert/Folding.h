//===- Folding.h - Shares out the counts of folded functions ----*- C++ -*-===//
//
// Functions that the linker has folded are one piece of code, with one set of
// counts. Each function gets a share of those counts in proportion to the calls
// that name it. The callers may be folded too:
//
//   main --3--> a1 --> b1         a1 and a2 are folded, and so are b1 and
//   main --1--> a2 --> b2         b2. a1 gets 3/4, and therefore so does b1.
//
// So shares are propagated down the call graph, and iterated to a fixed point.
// Each round is linear in the number of calls and functions, and there are at
// most 1,000 rounds.
//
// An indirect call does not say which function it meant. Such calls are divided
// evenly among the functions that no other call reached, or among all of them
// if there is none.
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

/// A call site that ran Count times, and called folded code.
struct TwinCall {
  /// If the calling code is folded too, the one of its functions in whose
  /// source the call names Callee.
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
