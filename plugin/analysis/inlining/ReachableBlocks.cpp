//===- ReachableBlocks.cpp - Reachability across inlinings ----------------===//

#include "plugin/analysis/inlining/ReachableBlocks.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace linktune;

ReachableBlocks::ReachableBlocks(const Function &F) {
  Nodes.reserve(F.size());
  Nodes.try_emplace(&F.getEntryBlock());
  search(&F.getEntryBlock(), {});
}

void ReachableBlocks::support(Block From, Block To) {
  Nodes[From].Supported.push_back(To);
  ++Nodes[To].Supports;
}

ReachableBlocks::Blocks ReachableBlocks::withdrawSupports(Block From) {
  Blocks Targets = std::exchange(Nodes[From].Supported, {});
  for (Block To : Targets)
    --Nodes[To].Supports;
  return Targets;
}

/// Adds what \p Roots reach. A support to a block that was there before could
/// close a cycle, so only those in \p MaySupport get one.
void ReachableBlocks::search(ArrayRef<Block> Roots,
                             const BlockSet &MaySupport) {
  BlockSet Finished;
  SmallVector<std::pair<Block, const_succ_iterator>> Path;
  for (Block Root : Roots) {
    Path.emplace_back(Root, succ_begin(Root));
    while (!Path.empty()) {
      Block From = Path.back().first;
      if (Path.back().second == succ_end(From)) {
        Finished.insert(From);
        Path.pop_back();
        continue;
      }
      Block To = *Path.back().second++;
      bool IsNew = !contains(To);
      if (IsNew || Finished.contains(To) || MaySupport.contains(To))
        support(From, To);
      if (IsNew)
        Path.emplace_back(To, succ_begin(To));
    }
  }
}

ReachableBlocks::Blocks ReachableBlocks::dropUnsupported(Blocks Suspects) {
  Blocks Fallen;
  while (!Suspects.empty()) {
    Block BB = Suspects.pop_back_val();
    if (!contains(BB) || Nodes[BB].Supports)
      continue;
    Suspects.append(withdrawSupports(BB));
    Nodes.erase(BB);
    Fallen.push_back(BB);
  }
  return Fallen;
}

/// Brings back the fallen blocks that an edge other than a support reaches.
void ReachableBlocks::recover(ArrayRef<Block> Fallen) {
  Blocks Sources, Roots;
  for (Block BB : Fallen) {
    auto From = find_if(predecessors(BB), [&](Block P) { return contains(P); });
    if (From != pred_end(BB)) {
      Sources.push_back(*From);
      Roots.push_back(BB);
    }
  }
  for (auto [From, To] : zip_equal(Sources, Roots))
    support(From, To);
  search(Roots, {});
}

ReachableBlocks::Blocks ReachableBlocks::expand(ArrayRef<Blocks> Regions) {
  Blocks Suspects;
  for (auto [Index, Region] : enumerate(Regions)) {
    // A region may support whatever its block did: a cycle of supports through
    // the one would have been a cycle through the other.
    Blocks Former = withdrawSupports(Region.front());
    BlockSet MaySupport(Former.begin(), Former.end());
    for (const Blocks &Earlier : Regions.take_front(Index))
      if (MaySupport.contains(Earlier.front()))
        MaySupport.insert(Earlier.begin(), Earlier.end());
    search(Region.front(), MaySupport);
    Suspects.append(Former);
  }

  Blocks Lost;
  for (const Blocks &Region : Regions)
    copy_if(Region, std::back_inserter(Lost),
            [&](Block BB) { return !contains(BB); });
  Blocks Fallen = dropUnsupported(std::move(Suspects));
  recover(Fallen);
  Lost.append(Fallen);
  erase_if(Lost, [&](Block BB) { return contains(BB); });
  return Lost;
}
