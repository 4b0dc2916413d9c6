//===- BranchEvidence.h - The features of two-way branches ------*- C++ -*-===//
//
// Applies the fixed rules for two-way branches, and gathers the model's
// features for the rest. This file describes the enclosing loop and the shape
// of each side. ConditionEvidence.h describes the condition, and
// BranchContext.h the code around it. flow/BranchFeatures.def lists the
// features.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHEVIDENCE_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHEVIDENCE_H

#include "plugin/analysis/predictor/BlockFacts.h"
#include "plugin/flow/BranchModel.h"

namespace linktune {

/// Describes the branches of one function, each at a bounded cost.
class BranchEvidence {
public:
  BranchEvidence(const ControlFlow &CFG, const ProgramFacts &Program)
      : CFG(CFG), G(CFG.graph()), Loops(CFG.loops()), Program(Program),
        Blocks(studyBlocks(CFG, Program)) {}

  bool isDoomed(unsigned Edge) const { return Blocks[G.target(Edge)].Doomed; }

  /// If a fixed rule applies to the conditional branch that ends \p Node, the
  /// probability that it is true. Otherwise the model must predict it.
  std::optional<double> settle(unsigned Node) const;

  /// The features of that branch. Side 0 is its true side.
  BranchFeatures describe(unsigned Node) const;

  /// The odds of a doomed edge against one that is not.
  static constexpr double DoomedOdds = 1.0 / 4096;

private:
  class Side;
  const llvm::BranchInst &branch(unsigned Node) const;

  const ControlFlow &CFG;
  const Graph &G;
  const LoopForest &Loops;
  const ProgramFacts &Program;
  std::vector<BlockFacts> Blocks;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHEVIDENCE_H
