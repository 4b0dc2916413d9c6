//===- ModuleProfile.h - Fits an older profile to a module ------*- C++ -*-===//
//
// Changes no code. Later passes take the module's samples from its result, and
// the link learns how well the profile fits.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_MODULEPROFILE_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_MODULEPROFILE_H

#include "plugin/passes/Findings.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/Support/StringSaver.h"

namespace llvm {
class Module;
} // namespace llvm

namespace linktune {

class ProfileOutline;

class ModuleProfile {
public:
  /// With no \p Recorded, the profile is only compared with the module.
  ModuleProfile(const llvm::Module &M, const SampleProfile &Whole,
                const ProfileOutline *Recorded, SharedFindings &Found);

  /// The profile with the module's names and lines.
  const SampleProfile &get() const { return Refitted ? *Refitted : Whole; }

private:
  const SampleProfile &Whole;
  llvm::BumpPtrAllocator Allocator;
  llvm::UniqueStringSaver Names{Allocator};
  std::unique_ptr<SampleProfile> Refitted;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_MODULEPROFILE_H
