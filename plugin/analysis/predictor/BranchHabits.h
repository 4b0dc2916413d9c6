//===- BranchHabits.h - How a module treats what it tests -------*- C++ -*-===//
//
// How a module uses a field or a global says something about the branches that
// test it:
//
//  - One that is only ever tested is probably an option.
//  - One that is incremented is probably a cursor.
//  - A pointer that is dereferenced elsewhere without a check is seldom null.
//  - If most tests compare a tag with the same constant, that value is common.
//
// One walk of the module counts these uses. In this folder, a "place" is a
// global, or a field as identified by its type-based alias tag.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHHABITS_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHHABITS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

namespace linktune {

/// How many instructions do each thing to one global or field.
struct Habits {
  unsigned Reads = 0, Tests = 0;
  /// Reads of a pointer that is then dereferenced without a test.
  unsigned Trusts = 0;
  unsigned Writes = 0, Clears = 0, Steps = 0;
  /// Writes of anything but zero, in functions that the module refers to.
  unsigned LiveSets = 0;
};

/// The global or field that \p V is read from, perhaps with a little arithmetic
/// after that, or null.
const void *placeBehind(const llvm::Value *V);

class BranchHabits {
public:
  explicit BranchHabits(const llvm::Module &M);

  Habits of(const void *Place) const { return Places.lookup(Place); }
  bool writes(const llvm::Function *F, const void *Place) const {
    return Writers.contains({F, Place});
  }
  /// How many tests use the same place, mask and constant as \p Test.
  unsigned alike(const llvm::CmpInst &Test) const;
  /// How many instructions call \p F.
  unsigned callers(const llvm::Function *F) const { return Calls.lookup(F); }

private:
  using Question =
      std::tuple<const void *, const llvm::Value *, const llvm::Value *>;
  static Question questionOf(const llvm::CmpInst &Test);
  void noteRead(const llvm::LoadInst &Load, const void *Place);
  void noteWrite(const llvm::StoreInst &Store, const void *Place);

  llvm::DenseMap<const void *, Habits> Places;
  llvm::DenseSet<std::pair<const llvm::Function *, const void *>> Writers;
  llvm::DenseMap<Question, unsigned> Questions;
  llvm::DenseMap<const llvm::Function *, unsigned> Calls;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHHABITS_H
