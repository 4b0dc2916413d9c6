//===- DeferPass.h - Leaves a compile's profile to the link -----*- C++ -*-===//
//
// Samples fit best on IR that was optimised as the recorded program was, and
// only the link can rank calls across the program. Even to treat as cold what
// never ran does harm this early: it costs up to a tenth of the speed when that
// code does run, and on balance saves no size. So a compile only notes which
// profile it was given, for the link to compare with its own.
//
// The note must not change the program. ThinLTO names each static that it
// exports after a hash of the whole module, so there the note goes only into
// modules that cannot export one. Few programs have no such module.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class SampleProfile;

/// Runs first, and removes what Clang has put on functions for the profile.
struct DeferPass : llvm::PassInfoMixin<DeferPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Runs last, when the fewest statics are left.
class NoteProfilePass : public llvm::PassInfoMixin<NoteProfilePass> {
public:
  NoteProfilePass(const SampleProfile &Profile, bool IsThin)
      : Profile(Profile), IsThin(IsThin) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  const SampleProfile &Profile;
  bool IsThin;
};

/// The digests of the profiles that the compiles of \p M have left to the link.
llvm::SmallVector<llvm::StringRef, 1> deferredProfiles(const llvm::Module &M);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
