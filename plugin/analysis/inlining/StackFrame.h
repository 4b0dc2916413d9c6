//===- StackFrame.h - The stack that a function will need -------*- C++ -*-===//
//
// A frame holds a function's local arrays and structures, and the values that
// it must keep across a call or has no register for:
//
//   char Buffer[400];                   // 400 bytes of locals
//   return walk(N->Left) + walk(N->Right);   // N, then the sum: 8 bytes saved
//
// Only the code generator knows the real size, long after inlining is decided.
// This estimates it from the allocas and from how many values are live at once.
// The cost is the sum, over all values, of the blocks in which each is live.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_STACKFRAME_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_STACKFRAME_H

#include "plugin/analysis/inlining/Recursion.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace linktune {

/// In bytes. The code generator lets locals share slots with other locals, and
/// saved values with other saved values, so the two are counted apart.
struct StackUse {
  uint64_t Locals = 0, Saved = 0;

  uint64_t total() const { return Locals + Saved; }
  /// With the return address, and aligned.
  uint64_t frameSize() const { return llvm::alignTo(total() + 8, 16); }
  StackUse operator+(StackUse Inner) const {
    return {Locals + Inner.Locals, Saved + Inner.Saved};
  }
  /// What it takes to hold either this or \p Other.
  StackUse orElse(StackUse Other) const {
    return {std::max(Locals, Other.Locals), std::max(Saved, Other.Saved)};
  }
};

struct StackFrame {
  explicit StackFrame(const llvm::Function &F);

  StackUse Peak;
  /// Some alloca is not in the fixed frame, and not counted.
  bool IsDynamic = false;
  /// What is in use during each call. An inlined callee's frame adds to that.
  llvm::DenseMap<const llvm::CallBase *, StackUse> During;
};

/// The bytes of the fixed allocas of \p F and of its byval arguments, which
/// inlining turns into allocas.
uint64_t sizeOfLocals(const llvm::Function &F);

/// The largest total() that inlining may lead to, in a function that recurses
/// in these \p Ways and had a frame of \p Frame bytes. It allows an eighth
/// more. If the recursion is only possible, it also allows for the registers
/// that any function may have to save.
uint64_t stackLimit(Recursion Ways, uint64_t Frame);

/// Whether \p Call can become a jump, so that its caller's frame is gone.
bool reusesFrame(const llvm::CallBase &Call);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_STACKFRAME_H
