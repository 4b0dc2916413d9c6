//===- PropertiesUpdater.h - Properties across one inlining -----*- C++ -*-===//
//
// Counting a caller again after each inlining takes quadratic time. The updater
// subtracts from the counts whatever InlineFunction() may change, and
// afterwards adds whatever has replaced it:
//
//   PropertiesUpdater Updater(CallerProperties, Call);
//   InlineFunction(Call, Info);
//   Updater.finish();
//
// The cost is proportional to the code that is added, changed or made
// unreachable. It does not depend on the size of the caller, or even of the
// call's block. docs/internals/properties.md lists what may change.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_PROPERTIESUPDATER_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_PROPERTIESUPDATER_H

#include "plugin/analysis/inlining/FunctionProperties.h"
#include "llvm/IR/InstrTypes.h"

namespace linktune {

class PropertiesUpdater {
public:
  /// The counts in \p Caller are invalid from now until finish().
  PropertiesUpdater(FunctionProperties &Caller, llvm::CallBase &Call);
  PropertiesUpdater(const PropertiesUpdater &) = delete;
  PropertiesUpdater &operator=(const PropertiesUpdater &) = delete;

  /// Call it once, whether or not the inlining succeeded.
  void finish();

private:
  /// A range of one block that the inliner may rewrite. It is delimited by the
  /// instructions on either side, which the inliner leaves alone. The range may
  /// grow into many blocks, which the inliner lays out in its place.
  struct Window {
    llvm::BasicBlock *Block;
    /// Null if the window starts, or ends, with the block.
    llvm::Instruction *Before, *After;
    /// The block that came next in the layout, if any.
    llvm::BasicBlock *NextBlock = Block->getNextNode();

    ReachableBlocks::Blocks blocks() const;
    llvm::SmallVector<llvm::Instruction *> instructions() const;
  };

  void findWindows(llvm::CallBase &Call);
  void findUsers(llvm::CallBase &Call);
  void count(int Sign);

  FunctionProperties &Caller;
  /// The top of the block that an invoke unwinds to, then the call.
  llvm::SmallVector<Window, 2> Windows;
  /// The inliner puts the callee's allocas before this. Null if the call is the
  /// function's first instruction, so that its window covers them.
  llvm::Instruction *FirstOfEntry = nullptr;
  /// Reachable instructions outside the windows whose operands may change.
  llvm::SmallVector<llvm::Instruction *> Users;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_PROPERTIESUPDATER_H
