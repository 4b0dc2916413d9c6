//===- Snapshot.h - The choices of a function at one time -------*- C++ -*-===//
//
// A snapshot records each choice of a function as a Site: its condition,
// weights and destinations. It is taken before a pass and read after it. Its
// value handles follow what the pass replaces, and become null for what it
// deletes.
//
// Value handles are expensive to create, and a pass leaves most choices alone.
// So the next snapshot takes over the sites that have not changed, and creates
// only the others. Taking a snapshot costs one walk of the function.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H

#include "plugin/analysis/weights/Arrivals.h"
#include "plugin/analysis/weights/Choice.h"
#include "plugin/analysis/weights/Conditions.h"

namespace linktune {

/// Follows a block when it is merged into another, and remembers that it was.
struct BlockHandle final : llvm::CallbackVH {
  using CallbackVH::CallbackVH;
  void allUsesReplacedWith(llvm::Value *New) override {
    setValPtr(New);
    WasMerged = true;
  }
  bool WasMerged = false;
};

/// One choice, as it was.
struct Site {
  Site(llvm::Instruction &Choice, bool HasOneWayIn, llvm::MDNode *Mark);

  /// Whether this site still describes its instruction exactly.
  bool isCurrent(bool OneWayIn, const llvm::MDNode *MarkNow) const;

  /// Null once it is deleted.
  llvm::Instruction *instruction() const {
    return llvm::cast_or_null<llvm::Instruction>(Self);
  }
  /// Its block, or the one that it was merged into, or null.
  llvm::BasicBlock *block() const {
    return llvm::cast_or_null<llvm::BasicBlock>(
        static_cast<llvm::Value *>(Block));
  }
  /// Whether it was in another block than \p Now is.
  bool hasMovedTo(const Site &Now) const {
    return Block.WasMerged || block() != Now.block();
  }
  /// Whether the predecessors for which its outcome was known now bypass it,
  /// and its outcomes have not been swapped.
  bool wasBypassed() const;
  bool isSelect() const { return Opcode == llvm::Instruction::Select; }
  bool isSwitch() const { return Opcode == llvm::Instruction::Switch; }

  struct Destination {
    llvm::WeakTrackingVH Now;
    /// The address that it had.
    const void *Was;
  };

  llvm::WeakVH Self;
  BlockHandle Block;
  /// For a select, the value that has taken its uses.
  llvm::WeakTrackingVH Replacement;
  /// The addresses that it and its block had. They serve only as keys within
  /// one snapshot, and are never dereferenced.
  const void *SelfWas, *BlockWas;
  llvm::SmallVector<Destination, 2> Destinations;
  Weights Weight;
  const llvm::DILocation *Location;
  unsigned Opcode;
  /// Whether its block had a unique predecessor.
  bool HasOneWayIn;
  /// How many uses a select had.
  unsigned NumUses = 0;
  /// What the audit had noted on it.
  llvm::MDNode *Mark;
  Formula Condition;
  /// Null unless its outcome is known for some predecessors.
  std::unique_ptr<Arrivals> Decided;
};

class Snapshot {
public:
  /// A site that was not taken over.
  struct Change {
    Site *Now;
    /// The site that the same instruction had before, or null.
    const Site *Was;
  };

  /// \p Before, if any, can be read for as long as this one lives.
  Snapshot(llvm::Function &F, bool ReadMarks, Snapshot *Before = nullptr);

  /// Null once it is deleted.
  llvm::Function *function() const {
    return llvm::cast_or_null<llvm::Function>(Subject);
  }
  /// In the order of the function. Empty if it has no weights to guard.
  llvm::ArrayRef<Site *> sites() const { return Sites; }
  llvm::ArrayRef<Change> changes() const { return Changes; }
  /// The sites that the next snapshot did not take over.
  auto outdated() const {
    return llvm::make_pointee_range(llvm::make_filter_range(
        Owned, [](const std::unique_ptr<Site> &S) { return bool(S); }));
  }

private:
  std::optional<size_t> find(const llvm::Instruction &Choice);

  llvm::WeakVH Subject;
  std::vector<Site *> Sites;
  /// The same, but null where the next snapshot has taken one over.
  std::vector<std::unique_ptr<Site>> Owned;
  std::vector<Change> Changes;

  /// Where the next search begins.
  size_t Cursor = 0;
  llvm::DenseMap<const llvm::Instruction *, size_t> Positions;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H
