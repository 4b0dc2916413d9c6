//===- Rematch.h - Finds a module's code in an older profile ----*- C++ -*-===//
//
// A profile identifies code by function name and line offset, and an edit may
// change both. Re-matching finds, for each function of a module, the function
// of the profile that it used to be, and where each recorded line is now.
//
// Suppose that the profile has run() calling step() at offset 3. In the module,
// run() calls advance() at offset 5, and there is no step(). Aligning the lines
// of run() shows that offset 3 has become 5. So advance() is step() renamed,
// provided that their lines are alike.
//
// The algorithm has four steps:
//
//  1. Pair the functions that kept their names, and align their lines (see
//     flow/Alignment.h). OpenMP regions are paired by their lines instead.
//  2. On each aligned line, pair a callee that the profile lacks with one that
//     the module lacks. Repeat for every new pair, also after steps 3 and 4.
//  3. Look for each remaining function in its family (see Names.h).
//  4. Look for it by its outline alone, among the functions that share a
//     callee with it or whose last line has the same offset.
//
// A back end cannot know whether a function of the profile is gone, or is in
// another module. So each step requires a closer match than the one before.
//
// A search aligns a function with at most 64 candidates, and an alignment is
// linear in the number of lines. See docs/internals/matching.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_REMATCH_H
#define LINKTUNE_PLUGIN_PROFILE_REMATCH_H

#include "plugin/profile/Outline.h"

namespace linktune {

/// A function of the module, and the one in the profile that it was.
struct Counterpart {
  const ProfileOutline::Function *Then;
  /// Maps each recorded line offset to the present one, if the line still has
  /// code.
  llvm::DenseMap<int32_t, int32_t> Lines;
  bool Moved, Renamed;
};

struct Rematching {
  /// By the name in the module.
  llvm::MapVector<llvm::StringRef, Counterpart> Functions;
  /// Static functions that have the name of a record which belongs to another
  /// file's function.
  llvm::SmallVector<llvm::StringRef, 0> Namesakes;
  /// The functions of the module that were in the recorded program, and never
  /// ran.
  std::vector<llvm::StringRef> Idle;
};

Rematching rematch(const ModuleOutline &Module, const SampleProfile &Profile,
                   const ProfileOutline &Recorded);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_REMATCH_H
