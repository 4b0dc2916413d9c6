//===- RematchPass.h - Fits an older profile to a module --------*- C++ -*-===//
//
// Re-matches a profile to a module whose source may have changed since the
// recording. The pass changes no IR. It leaves the adjusted samples in a
// ModuleProfile for later passes, and tells the link how well the profile fits.
// See docs/internals/matching.md.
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

  /// The samples. After RematchPass, they use the module's names and lines.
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
  /// If \p Rematches is false, the pass only measures the fit, and moves no
  /// samples.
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
