//===- ReachableBlocks.h - Reachability across inlinings --------*- C++ -*-===//
//
// Maintains the set of reachable blocks while calls are inlined, without
// searching the whole function again. Inlining a callee that never returns, or
// never throws, removes an edge:
//
//   fail();              // after inlining, ends in `unreachable`
//   while (more()) ...   // the header still has a predecessor: its latch
//
// So counting predecessors is not enough. Instead, an acyclic subset of the
// edges is counted, called *supports*. At least one leads to each reachable
// block except the entry. At first they are all the edges but the back edges of
// a depth-first search. A block that loses its last support is dropped (it
// "falls"), and its own supports are removed in turn.
//
// In a reducible CFG exactly the unreachable blocks fall, so the cost is
// proportional to their number. In an irreducible one, a back edge may still
// lead to a fallen block, and whatever that reaches is searched again.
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

  /// Updates the set after some reachable blocks have each grown into a region,
  /// which lists the block itself and then the new ones. An edge that leaves a
  /// region must lead to a former successor of its block, or into the region of
  /// such a successor, which must be listed earlier. Returns the new blocks
  /// that are unreachable, and the old ones that have become so.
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
