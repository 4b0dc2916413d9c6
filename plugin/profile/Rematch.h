//===- Rematch.h - Finds a module's code in an older profile ----*- C++ -*-===//
//
// See docs/internals/matching.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_REMATCH_H
#define LINKTUNE_PLUGIN_PROFILE_REMATCH_H

#include "plugin/profile/Outline.h"

namespace linktune {

/// A function of the module, and the one in the profile that it was.
struct Counterpart {
  const ProfileOutline::Function *Then;
  /// The offset that each of its lines has now, if it still has code.
  llvm::DenseMap<int32_t, int32_t> Lines;
  bool Moved, Renamed;
};

struct Rematching {
  /// By the name in the module.
  llvm::MapVector<llvm::StringRef, Counterpart> Functions;
  /// Static functions that have a record's name, though it is another file's.
  llvm::SmallVector<llvm::StringRef, 0> Namesakes;
  /// The functions of the module that existed, and never ran.
  std::vector<llvm::StringRef> Idle;
};

Rematching rematch(const ModuleOutline &Module, const SampleProfile &Profile,
                   const ProfileOutline &Recorded);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_REMATCH_H
