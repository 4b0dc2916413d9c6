//===- DeferPass.h - Leaves a compile's profile to the link -----*- C++ -*-===//
//
// Samples fit best on IR that was optimised as the recorded program was, and
// only the link can rank calls across the program. Even to treat as cold what
// never ran does harm this early: it costs up to a tenth of the speed when that
// code does run, and on balance saves no size. So a compile only notes which
// profile it was given, for the link to compare with its own.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class SampleProfile;

class DeferPass : public llvm::PassInfoMixin<DeferPass> {
public:
  explicit DeferPass(const SampleProfile &Profile) : Profile(Profile) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  const SampleProfile &Profile;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_DEFERPASS_H
