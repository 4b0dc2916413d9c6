//===- Rewrite.h - What one pass did to a function's choices ----*- C++ -*-===//
//
// Compares the snapshots from before and after a pass. A site from before the
// pass is called a *fact*, because its weights are taken to be true. For each
// site that the pass touched, this finds the facts that it may have come from:
//
//  - the fact for the same instruction;
//  - the facts for deleted instructions that it has replaced;
//  - its relatives, which test the same values. For example, a deleted branch
//    on `x < 10` is a relative of a new select on `x > 9`.
//
// Relatives are ordered by distance: the same instruction, the same source
// location, the same block, and then other blocks. The indexes that find them
// take linear time to build, and are built only if the pass touched something.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_REWRITE_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_REWRITE_H

#include "plugin/analysis/weights/Snapshot.h"
#include "llvm/IR/Dominators.h"

namespace linktune {

/// Odds for a choice, and the weights that they come from.
struct FoundOdds {
  Chances Odds;
  llvm::SmallVector<Weights, 2> Sources;
  /// How far from these the true odds can be.
  double Doubt = 0;
};

class Rewrite {
public:
  Rewrite(Snapshot &Before, const Snapshot &After);

  /// The sites that are new, test something else, have other weights or were
  /// bypassed, and the selects that have moved.
  llvm::ArrayRef<Site *> touched() const { return Touched; }

  /// The fact for the same instruction as the touched site \p Now, or null.
  const Site *own(const Site &Now) const { return Own.lookup(&Now); }
  /// The result of own(), or else the fact for an instruction that \p Now
  /// replaced.
  const Site *predecessor(const Site &Now);
  /// The fact that \p Now is likeliest to have been made from, or null.
  const Site *origin(const Site &Now);

  /// The facts for all the deleted choices that \p Now replaced.
  llvm::ArrayRef<const Site *> replacedBy(const Site &Now);

  /// Whether the pass deleted \p Fact, changed its test, or took a use from it.
  bool isConsumed(const Site &Fact) const;

  /// The fact about the select or the terminator that \p To led to, or null.
  const Site *factAt(const Site::Destination &To);
  /// The one terminator that led to the block of \p Fact, or null.
  const Site *parent(const Site &Fact);

  /// A fact that tests some of the same things as a site.
  struct Relative {
    const Site *Fact;
    /// The smaller this is, the likelier it is that the fact's odds hold at the
    /// site.
    unsigned Distance;
    bool isInPlace() const;
  };
  /// The relatives of \p Now, nearest first. A fact from another block is
  /// included only if the pass consumed it, or it has the same source location.
  llvm::SmallVector<Relative, 4> relatives(const Site &Now);

private:
  /// What a test looks at: two values, or one and a bound of its range.
  using Topic = std::tuple<const void *, const void *, uint64_t>;
  using FactList = llvm::SmallVector<const Site *, 2>;

  static void forEachTopic(const Site &S,
                           llvm::function_ref<void(Topic)> Visit);
  void indexPlaces();
  void indexTopics();
  std::optional<unsigned> distance(const Site &Fact, const Site &Now);

  Snapshot &Before;
  llvm::SmallVector<Site *> Touched;
  llvm::DenseMap<const Site *, const Site *> Own;
  llvm::SmallPtrSet<const Site *, 8> Retested;

  // Most passes touch nothing, so these are filled when first needed.
  bool PlacesIndexed = false, TopicsIndexed = false;
  llvm::DenseMap<const void *, const Site *> At, LeadingTo;
  llvm::DenseMap<const llvm::Value *, FactList> ReplacedBy;
  llvm::DenseMap<const llvm::DILocation *, const Site *> DeletedAt;
  /// The facts on values that touched sites test, by topic and block. With no
  /// block, those of the whole function.
  llvm::DenseMap<std::pair<Topic, const void *>, FactList> ByTopic;
  std::optional<llvm::DominatorTree> Dominators;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_REWRITE_H
