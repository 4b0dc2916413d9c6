//===- Hotness.h - How hot the blocks of a function are ---------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_HOTNESS_H
#define LINKTUNE_PLUGIN_ANALYSIS_HOTNESS_H

#include "plugin/analysis/Remarks.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class BlockFrequencyInfo;
class ProfileSummaryInfo;
} // namespace llvm

namespace linktune {

/// Compares a function's blocks with the rest of the program, using the same
/// counts as the code generator will. The module's ProfileSummaryInfo must be
/// cached.
class Hotness {
public:
  /// Nothing if \p F never ran, has no counts, or is optimised for size.
  static std::optional<Hotness> get(llvm::Function &F,
                                    llvm::FunctionAnalysisManager &AM);

  /// Whether \p BB is among the hottest places that together make up \p Percent
  /// of the profile.
  bool isInTop(unsigned Percent, const llvm::BasicBlock &BB) const;
  PlaceCount of(const llvm::BasicBlock &BB) const;

private:
  Hotness(const llvm::ProfileSummaryInfo &PSI,
          const llvm::BlockFrequencyInfo &BFI)
      : PSI(&PSI), BFI(&BFI) {}

  const llvm::ProfileSummaryInfo *PSI;
  const llvm::BlockFrequencyInfo *BFI;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_HOTNESS_H
