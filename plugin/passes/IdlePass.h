//===- IdlePass.h - What a compile takes from the profile -------*- C++ -*-===//
//
// Samples fit best on IR that was optimised as the recorded program was, and
// only the link can rank calls across the program. So a compile leaves the code
// that ran alone. It only marks the functions that never ran as cold, before
// they are inlined and unrolled, which a link could not undo.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_IDLEPASS_H
#define LINKTUNE_PLUGIN_PASSES_IDLEPASS_H

#include "llvm/IR/PassManager.h"

namespace linktune {

class SampleProfile;

class IdlePass : public llvm::PassInfoMixin<IdlePass> {
public:
  explicit IdlePass(const SampleProfile &Profile) : Profile(Profile) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  const SampleProfile &Profile;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_IDLEPASS_H
