//===- DeferPass.h - Leaves a compile's profile to the link -----*- C++ -*-===//
//
// Samples fit best on IR that was optimised as the recorded program was, and
// only the link can rank calls across the program. Even to treat as cold what
// never ran does harm this early: it costs up to a tenth of the speed when that
// code does run, and on balance saves no size. So a compile only notes which
// profile it was given, for the link to compare with its own.
//
// The note must not change the program. ThinLTO names each static function that
// it exports after a hash of the module, which covers all but the names of
// comdats. So there the note is such a name, which has one length whether or
// not there is a profile.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class SampleProfile;

/// Removes what Clang has put on functions for the sake of a profile.
struct DeferPass : llvm::PassInfoMixin<DeferPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

struct NoteProfilePass : llvm::PassInfoMixin<NoteProfilePass> {
  /// \p Profile may be null.
  NoteProfilePass(const SampleProfile *Profile, bool IsThin)
      : Profile(Profile), IsThin(IsThin) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  const SampleProfile *Profile;
  bool IsThin;
};

/// The digests of the profiles that the compiles of \p M have left to the link.
llvm::SmallVector<llvm::StringRef, 1> deferredProfiles(const llvm::Module &M);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
