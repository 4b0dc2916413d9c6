//===- Cycles.h - The recursions that a profile has seen --------*- C++ -*-===//
//
// A ThinLTO back end cannot follow a recursion through other modules or through
// pointers, but the recording did. This finds the cycles in the call graph of a
// profile, in time linear in its size.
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

  /// Whether the function of this canonical name was seen to lead back to
  /// itself by way of another.
  bool contains(llvm::StringRef Name) const;

private:
  /// By the hash of the name.
  llvm::DenseSet<uint64_t> Members;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_CYCLES_H
