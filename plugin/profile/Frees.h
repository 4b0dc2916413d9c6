//===- Frees.h - How often a program gave memory back -----------*- C++ -*-===//
//
// Some allocations are made inside the libraries, but the calls that free them
// are the program's.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_FREES_H
#define LINKTUNE_PLUGIN_PROFILE_FREES_H

#include "llvm/ADT/StringRef.h"

namespace linktune {

class SampleProfile;

inline constexpr llvm::StringLiteral CAllocatorNames[] = {"malloc", "calloc",
                                                          "realloc", "free"};

/// Which of those a profile means by the hash of a name, if any. A recording
/// knows a library's function by any of its aliases.
llvm::StringRef cAllocatorNameOf(uint64_t Hash);

struct ProfileFrees {
  explicit ProfileFrees(const SampleProfile &Profile);

  /// The calls of free, and of operator delete.
  uint64_t Frees = 0, Deletes = 0;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_FREES_H
