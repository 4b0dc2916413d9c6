//===- DeferPass.h - Leaves a compile's profile to the link -----*- C++ -*-===//
//
// A compile for LTO that is given a profile does not apply it. Samples fit best
// on IR that was optimised as the recorded program was, and only the link can
// rank calls across the program. Even marking never-run code as cold does harm
// this early: it costs up to a tenth of the speed if that code does run, and
// saves no size overall. So the compile only notes the profile's digest, for
// the link to compare with that of its own profile.
//
// The note must not change the program. But ThinLTO renames each static that it
// exports, using a hash of the whole module, and the note would change that
// hash. So under ThinLTO, only the modules that cannot export a static get the
// note. Nearly every program has such a module.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class SampleProfile;

/// Runs first, and removes the attribute by which Clang asks for the profile to
/// be applied.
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
