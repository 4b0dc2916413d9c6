//===- SamplesPass.h - Puts a profile's samples on the IR -------*- C++ -*-===//
//
// LLVM's sample loader skips every function that was not compiled with a
// profile, and keeps any weights that a function already has. So it ignores a
// profile that is given only to the link, and mixes one that differs from the
// compile's with the old counts.
//
// This pass makes the link's profile take effect in every case:
//
//  1. It marks each function for the loader, and sets its old weights aside.
//  2. It runs the loader on the module's slice of the profile. The loader
//     repeats the recorded program's inlining, and annotates indirect calls.
//  3. It replaces the loader's block counts with those of flow/Inference.h.
//  4. It restores the old weights of the branches that got no samples.
//
//   opt -passes=linktune-samples -linktune-profile=P
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_SAMPLESPASS_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_SAMPLESPASS_H

#include "plugin/passes/Findings.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"
#include "llvm/Support/MemoryBuffer.h"

namespace linktune {

class ModuleProfile;

class SamplesPass : public llvm::PassInfoMixin<SamplesPass> {
public:
  SamplesPass(const ModuleProfile &Fitted, llvm::ThinOrFullLTOPhase Phase,
              SharedFindings &Found)
      : Fitted(Fitted), Phase(Phase), Found(Found) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  const ModuleProfile &Fitted;
  llvm::ThinOrFullLTOPhase Phase;
  SharedFindings &Found;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_SAMPLESPASS_H
