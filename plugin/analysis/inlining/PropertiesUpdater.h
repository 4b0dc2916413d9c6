//===- PropertiesUpdater.h - Properties across one inlining -----*- C++ -*-===//
//
// Counting a caller again after each inlining is quadratic. The updater takes
// out of the counts what InlineFunction() may change, and afterwards adds what
// stands in its place:
//
//   PropertiesUpdater Updater(CallerProperties, Call);
//   InlineFunction(Call, Info);
//   Updater.finish();
//
// Its cost follows the code that is added, changed or cut off, and not the size
// of the caller, or even of the call's block.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_PROPERTIESUPDATER_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_PROPERTIESUPDATER_H

#include "plugin/analysis/inlining/FunctionProperties.h"
#include "llvm/IR/InstrTypes.h"

namespace linktune {

class PropertiesUpdater {
public:
  /// \p Caller means nothing from now until finish().
  PropertiesUpdater(FunctionProperties &Caller, llvm::CallBase &Call);
  PropertiesUpdater(const PropertiesUpdater &) = delete;
  PropertiesUpdater &operator=(const PropertiesUpdater &) = delete;

  /// Call it once, whether or not the inlining succeeded.
  void finish();

private:
  /// A stretch of one block that the inliner may rewrite, told by neighbours
  /// that it leaves alone. The stretch may grow into many blocks, which the
  /// inliner lays out in its place.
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
  /// The callee's allocas go before this, unless a window takes them in.
  llvm::Instruction *FirstOfEntry = nullptr;
  /// Reachable instructions outside the windows whose operands may change.
  llvm::SmallVector<llvm::Instruction *> Users;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_PROPERTIESUPDATER_H
