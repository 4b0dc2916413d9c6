//===- ControlFlow.h - A function as a plain graph --------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_CONTROLFLOW_H
#define LINKTUNE_PLUGIN_ANALYSIS_CONTROLFLOW_H

#include "plugin/flow/LoopForest.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace linktune {

/// Numbers the blocks of a function in their order, and their edges in the
/// order of each terminator's successors. A change to the CFG outdates it.
class ControlFlow {
public:
  explicit ControlFlow(llvm::Function &F) : G(numberBlocks(F)), Loops(G) {}

  const Graph &graph() const { return G; }
  const LoopForest &loops() const { return Loops; }

  llvm::Function &function() const { return *Blocks.front()->getParent(); }
  llvm::BasicBlock &block(unsigned Node) const { return *Blocks[Node]; }
  unsigned node(const llvm::BasicBlock *BB) const { return Nodes.lookup(BB); }

  /// Each block as the IR refers to it, such as "%for.body" or "%7".
  std::vector<std::string> blockNames() const;

private:
  Graph numberBlocks(llvm::Function &F);

  std::vector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Nodes;
  Graph G;
  LoopForest Loops;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_CONTROLFLOW_H
