//===- Snapshot.h - The choices of a function at one time -------*- C++ -*-===//
//
// A snapshot is taken before a pass, and is read after it. Its handles follow
// what the pass replaces and forget what it deletes.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H
#define LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H

#include "plugin/analysis/weights/Choice.h"
#include "plugin/analysis/weights/Conditions.h"

namespace linktune {

/// One choice, as it was.
struct Site {
  Site(llvm::Instruction &Choice, Formula &Condition);

  /// Null once it is deleted.
  llvm::Instruction *instruction() const {
    return llvm::cast_or_null<llvm::Instruction>(Self);
  }
  /// The block that its own has become, or null.
  llvm::BasicBlock *block() const {
    return llvm::cast_or_null<llvm::BasicBlock>(Block);
  }
  bool isSelect() const { return Opcode == llvm::Instruction::Select; }
  bool isSwitch() const { return Opcode == llvm::Instruction::Switch; }

  struct Destination {
    llvm::WeakTrackingVH Now;
    /// The address that it had.
    const void *Was;
  };

  llvm::WeakVH Self;
  llvm::WeakTrackingVH Block;
  /// For a select, the value that has taken its uses.
  llvm::WeakTrackingVH Replacement;
  /// The addresses that it and its block had. They identify things within one
  /// snapshot, and are never followed.
  const void *SelfWas, *BlockWas;
  llvm::SmallVector<Destination, 2> Destinations;
  Formula *Condition;
  Weights Weight;
  const llvm::DILocation *Location;
  unsigned Opcode;
  /// Whether only one block led to its own.
  bool HasOneWayIn;
  /// How often a select was used.
  unsigned NumUses = 0;
  /// What the audit had noted on it.
  llvm::MDNode *Mark = nullptr;
};

class Snapshot {
public:
  explicit Snapshot(llvm::Function &F);
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;

  /// Null once it is deleted.
  llvm::Function *function() const {
    return llvm::cast_or_null<llvm::Function>(Subject);
  }
  llvm::MutableArrayRef<Site> sites() { return Sites; }

private:
  llvm::WeakVH Subject;
  Conditions Formulas;
  std::vector<Site> Sites;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_WEIGHTS_SNAPSHOT_H
