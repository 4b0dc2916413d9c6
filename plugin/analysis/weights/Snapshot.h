//===- Snapshot.h - The choices of a function at one time -------*- C++ -*-===//
//
// A snapshot is taken before a pass, and is read after it. Its handles follow
// what the pass replaces and forget what it deletes. Handles are dear, and a
// pass leaves most choices alone, so the next snapshot takes those sites over.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H

#include "plugin/analysis/weights/Arrivals.h"
#include "plugin/analysis/weights/Choice.h"
#include "plugin/analysis/weights/Conditions.h"

namespace linktune {

/// Follows a block through mergers, and remembers that there was one.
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

  /// Whether one made of its instruction now would be no different.
  bool isCurrent(bool OneWayIn, const llvm::MDNode *MarkNow) const;

  /// Null once it is deleted.
  llvm::Instruction *instruction() const {
    return llvm::cast_or_null<llvm::Instruction>(Self);
  }
  /// The block that its own has become, or null.
  llvm::BasicBlock *block() const {
    return llvm::cast_or_null<llvm::BasicBlock>(
        static_cast<llvm::Value *>(Block));
  }
  /// Whether it was in another block than \p Now is.
  bool hasMovedTo(const Site &Now) const {
    return Block.WasMerged || block() != Now.block();
  }
  /// Whether the predecessors that decided it now go round it, and its outcomes
  /// still lead the same way.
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
  /// The addresses that it and its block had. They identify things within one
  /// snapshot, and are never followed.
  const void *SelfWas, *BlockWas;
  llvm::SmallVector<Destination, 2> Destinations;
  Weights Weight;
  const llvm::DILocation *Location;
  unsigned Opcode;
  /// Whether only one block led to its own.
  bool HasOneWayIn;
  /// How often a select was used.
  unsigned NumUses = 0;
  /// What the audit had noted on it.
  llvm::MDNode *Mark;
  Formula Condition;
  /// Null unless some predecessors decide it.
  std::unique_ptr<Arrivals> Decided;
};

class Snapshot {
public:
  /// A site that was not taken over.
  struct Change {
    Site *Now;
    /// The one that the same instruction had, or null.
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
