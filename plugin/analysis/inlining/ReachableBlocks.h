//===- ReachableBlocks.h - Reachability across inlinings --------*- C++ -*-===//
//
// Inlining a callee that never returns, or never throws, cuts an edge. Whether
// its target lives on cannot be read from its predecessors, which may all be in
// a cycle that has just been cut off.
//
// So some edges are *supports*: they form no cycle, and one at least leads to
// every reachable block but the entry. At first they are all the edges except
// the back edges of a depth-first search. A block that loses its last support
// falls, and withdraws those that it gave. In a reducible CFG just the
// unreachable blocks fall, so the cost follows their number. In an irreducible
// one, a back edge may still lead to a fallen block, and what it reaches is
// searched again.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_REACHABLEBLOCKS_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_REACHABLEBLOCKS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace linktune {

class ReachableBlocks {
public:
  using Block = const llvm::BasicBlock *;
  using Blocks = llvm::SmallVector<Block, 2>;

  explicit ReachableBlocks(const llvm::Function &F);

  bool contains(Block BB) const { return Nodes.contains(BB); }

  /// Takes in that some reachable blocks have each grown into a region: the
  /// block itself, then new ones. An edge that leaves a region must lead to a
  /// former successor of its block, or into the region of one, listed earlier.
  /// Returns the blocks, new or reachable until now, that are not reachable.
  Blocks expand(llvm::ArrayRef<Blocks> Regions);

private:
  using BlockSet = llvm::SmallPtrSet<Block, 8>;

  struct Node {
    /// The targets of the supports that leave the block.
    Blocks Supported;
    unsigned Supports = 0;
  };

  void support(Block From, Block To);
  Blocks withdrawSupports(Block From);
  void search(llvm::ArrayRef<Block> Roots, const BlockSet &MaySupport);
  Blocks dropUnsupported(Blocks Suspects);
  void recover(llvm::ArrayRef<Block> Fallen);

  llvm::DenseMap<Block, Node> Nodes;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_REACHABLEBLOCKS_H
