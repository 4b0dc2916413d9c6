//===- Frees.h - How often a program freed memory ---------------*- C++ -*-===//
//
// Counts a profile's calls of free and operator delete, which decide whether
// free lists are worthwhile. Frees are counted rather than allocations, because
// some allocations are made inside libraries, where the profile does not see
// them, while the calls that free them are in the program.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_FREES_H
#define LINKTUNE_PLUGIN_PROFILE_FREES_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

class SampleProfile;

inline constexpr llvm::StringLiteral CAllocatorNames[] = {"malloc", "calloc",
                                                          "realloc", "free"};

/// Returns the entry of CAllocatorNames that has this name hash, or an empty
/// string. Aliases such as __libc_malloc are recognised, because a recording
/// may use any of a function's names.
llvm::StringRef cAllocatorNameOf(uint64_t Hash);

struct ProfileFrees {
  explicit ProfileFrees(const SampleProfile &Profile);

  /// The calls of free, and of operator delete.
  uint64_t Frees = 0, Deletes = 0;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_FREES_H
