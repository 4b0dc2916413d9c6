//===- RematchPass.h - Fits an older profile to a module --------*- C++ -*-===//
//
// Changes no code. Later passes take the module's samples from its result, and
// the link learns how well the profile fits.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_REMATCHPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_REMATCHPASS_H

#include "plugin/passes/Findings.h"
#include "plugin/profile/SharedProfile.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/StringSaver.h"

namespace linktune {

/// A profile as one module sees it.
class ModuleProfile {
public:
  ModuleProfile(const SharedProfile &Shared, llvm::StringRef RemappingFile)
      : Shared(Shared), RemappingFile(RemappingFile) {}

  /// With the module's names and lines, once RematchPass has run.
  const SampleProfile &get() const {
    return Refitted ? *Refitted : Shared.samples();
  }

  const SharedProfile &Shared;
  /// What -fprofile-remapping-file named, or nothing.
  const std::string RemappingFile;

  /// What the shared profile calls the module's function of this name.
  llvm::StringRef formerName(llvm::StringRef Name) const {
    llvm::StringRef Former = FormerNames.lookup(Name);
    return Former.empty() ? Name : Former;
  }

private:
  friend class RematchPass;
  llvm::BumpPtrAllocator Allocator;
  llvm::UniqueStringSaver Names{Allocator};
  std::unique_ptr<SampleProfile> Refitted;
  llvm::StringMap<llvm::StringRef> FormerNames;
};

class RematchPass : public llvm::PassInfoMixin<RematchPass> {
public:
  /// Unless it \p Rematches, the pass only compares the profile with the
  /// module.
  RematchPass(ModuleProfile &Profile, bool Rematches, SharedFindings &Found)
      : Profile(Profile), Rematches(Rematches), Found(Found) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  ModuleProfile &Profile;
  bool Rematches;
  SharedFindings &Found;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_REMATCHPASS_H
