//===- SamplesPass.h - Puts a profile's samples on the IR -------*- C++ -*-===//
//
// LLVM's loader passes over every function that was not compiled with a
// profile, and keeps whatever weights a function already has. So a profile
// given only to the link is ignored, and one that differs from the compile's is
// mixed with it. This pass runs that loader on a module that it has prepared,
// so that the link's profile always decides. The loader repeats the inlining of
// the recorded program and finds the targets of indirect calls; its counts for
// blocks are then replaced with those of flow/Inference.h.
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
