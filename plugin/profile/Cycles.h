//===- Cycles.h - The recursions that a profile has seen --------*- C++ -*-===//
//
// Inlining into a recursive function grows every frame of the recursion, so the
// inliner must know which functions recurse. If f() calls g() in another
// module, and g() calls f() through a pointer, no ThinLTO back end can see the
// cycle. The profile has both calls.
//
// This builds the profile's call graph, from call targets and inlined calls,
// and finds its strongly connected components in linear time.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_CYCLES_H
#define LINKTUNE_PLUGIN_PROFILE_CYCLES_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringRef.h"

namespace linktune {

class SampleProfile;

class ProfileCycles {
public:
  explicit ProfileCycles(const SampleProfile &Profile);

  /// Whether the function with this canonical name is on a cycle of two or more
  /// functions.
  bool contains(llvm::StringRef Name) const;

private:
  /// By the hash of the name.
  llvm::DenseSet<uint64_t> Members;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_CYCLES_H
