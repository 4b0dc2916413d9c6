//===- WriteCounts.h - Puts counts into the IR ------------------*- C++ -*-===//
//
// Writes counts as branch weights, entry counts and call counts.
// analysis/Counts.h describes how they are stored, and reads them back.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_WRITECOUNTS_H
#define LINKTUNE_PLUGIN_PASSES_WRITECOUNTS_H

#include "plugin/analysis/Counts.h"

namespace linktune {

/// Writes branch weights from \p PerCall, the flow for one call of the
/// function. If \p Entry is given, also writes the entry count and the counts
/// of calls. Otherwise it removes them.
void writeCounts(const ControlFlow &CFG, const Flow &PerCall,
                 std::optional<double> Entry);

/// Recomputes the counts of \p F from its entry count and its branch
/// probabilities. Use this after copying in branches from another function,
/// whose weights are on another scale.
void spreadCounts(llvm::Function &F);

/// Writes \p Counts unscaled, including zeros, as LLVM's sample loader does. A
/// branch that has only zeros is left without weights.
void writeSamples(const ControlFlow &CFG, const Flow &Counts);

void clearWeightScale(llvm::Function &F);
void setAppliedProfile(llvm::Function &F, llvm::StringRef Digest);
void setEstimated(llvm::Instruction &I, bool Estimated);
void setHint(llvm::Instruction &Terminator, llvm::MDNode *Weights);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_WRITECOUNTS_H
