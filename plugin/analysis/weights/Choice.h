//===- Choice.h - Selects, branches and switches alike ----------*- C++ -*-===//
//
// A "choice" is a select, a conditional branch or a switch: an instruction that
// tests a condition, has several outcomes, and can carry a weight for each.
// These helpers treat all three alike. Outcomes are numbered in the order of
// their weights.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CHOICE_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CHOICE_H

#include "plugin/flow/JointOdds.h"
#include "llvm/IR/Instructions.h"

namespace linktune {

inline bool isChoice(const llvm::Instruction &I) {
  if (llvm::isa<llvm::SelectInst>(I))
    return !I.getOperand(0)->getType()->isVectorTy();
  if (const auto *Branch = llvm::dyn_cast<llvm::BranchInst>(&I))
    return Branch->isConditional();
  const auto *Switch = llvm::dyn_cast<llvm::SwitchInst>(&I);
  return Switch && Switch->getNumCases() != 0;
}

llvm::Value *conditionOf(llvm::Instruction &Choice);
unsigned numOutcomes(const llvm::Instruction &Choice);
/// The arm of a select, or the successor of a terminator.
llvm::Value *destination(llvm::Instruction &Choice, unsigned Outcome);

/// The weights of a choice, or none.
class Weights {
public:
  explicit Weights(const llvm::Instruction &Choice);

  explicit operator bool() const { return Node; }
  bool operator!=(const Weights &Other) const { return Node != Other.Node; }

  /// Whether \p Choice, which had these weights, still does.
  bool areOn(const llvm::Instruction &Choice) const {
    return Choice.getMetadata(llvm::LLVMContext::MD_prof) == Node ||
           (!Node && !Weights(Choice));
  }

  llvm::SmallVector<uint32_t, 2> values() const;
  double total() const;
  /// Whether they come from __builtin_expect or the like.
  bool areHints() const;
  /// Empty if there are no weights, or if all are zero.
  Chances odds() const;
  /// Whether these are \p Other's, as they are or in reverse.
  bool areCopyOf(const Weights &Other) const;

private:
  /// Metadata is uniqued, and lives as long as the context.
  const llvm::MDNode *Node = nullptr;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_CHOICE_H
