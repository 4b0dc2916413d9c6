//===- WriteCounts.h - Puts counts into the IR ------------------*- C++ -*-===//
//
// analysis/Counts.h describes the form, and reads it.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_WRITECOUNTS_H
#define LINKTUNE_PLUGIN_PASSES_WRITECOUNTS_H

#include "plugin/analysis/Counts.h"

namespace linktune {

/// Writes \p PerCall to the branches of a function. With an entry count, also
/// writes that and the counts of calls; without, removes them.
void writeCounts(const ControlFlow &CFG, const Flow &PerCall,
                 std::optional<double> Entry);

/// Makes the counts of \p F one flow again, from its entry count and the odds
/// of its branches, after some of those were copied from another function.
void spreadCounts(llvm::Function &F);

/// Writes \p Counts as they are, zeros too, as LLVM's sample loader does. A
/// branch that has only zeros is left without weights.
void writeSamples(const ControlFlow &CFG, const Flow &Counts);

void clearWeightScale(llvm::Function &F);
void setAppliedProfile(llvm::Function &F, llvm::StringRef Digest);
void setEstimated(llvm::Instruction &I, bool Estimated);
void setHint(llvm::Instruction &Terminator, llvm::MDNode *Weights);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_WRITECOUNTS_H
