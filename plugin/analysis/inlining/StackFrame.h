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

#include "plugin/analysis/inlining/KeptConstants.h"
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
  /// One more register may grow such a frame by more than a quarter.
  bool isSmall() const { return frameSize() / 4 < 16; }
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
  /// These are not in the peak, because inlining decides whether they are kept.
  KeptConstants Constants;
  /// Some alloca is not in the fixed frame, and not counted.
  bool IsDynamic = false;
  /// Some alloca needs more alignment than the stack has. Then no call in the
  /// function can become a jump.
  bool IsRealigned = false;
  /// Some call into an evident recursion can become a tail call, which releases
  /// this frame.
  bool Jumps = false;
  /// What is in use during each call. An inlined callee's frame adds to that.
  llvm::DenseMap<const llvm::CallBase *, StackUse> During;
};

/// The bytes of the fixed allocas of \p F, of its byval arguments, which
/// inlining turns into allocas, and of the arguments that it passes in memory.
uint64_t sizeOfLocals(const llvm::Function &F);

/// How much stack a function that may recurse is allowed to use after inlining.
/// See "The stack" in docs/internals/safety.md.
class StackRoom {
public:
  /// \p Before is the use of \p F before inlining. Its frame may grow to a
  /// quarter more than \p Frame bytes, and locals may take half of that growth.
  /// If the recursion is possible but not evident, there is also room to save
  /// every callee-saved register.
  StackRoom(const llvm::Function &F, StackUse Before, uint64_t Frame);
  StackRoom(const llvm::Function &F, StackUse Before)
      : StackRoom(F, Before, Before.frameSize()) {}

  bool holds(StackUse Use) const {
    return int64_t(Use.total()) <= Total && int64_t(Use.Locals) <= Locals;
  }
  /// Whether \p Callee may be inlined here.
  bool holds(const StackFrame &Callee) const {
    return !Callee.IsDynamic && !Callee.IsRealigned && holds(Callee.Peak) &&
           holdsConstantsOf(Callee);
  }
  /// Whether there is room for the constants of \p Callee to fill every
  /// callee-saved register.
  bool holdsConstantsOf(const StackFrame &Callee) const {
    return !Callee.Constants.Any || int64_t(Callee.Peak.Locals) <= Spare;
  }
  /// Whether there is room for \p Bytes of spilledBytes(), in all.
  bool holdsSpills(uint64_t Bytes) const { return Bytes <= Spills; }
  /// The room that remains once \p Use is taken.
  StackRoom after(StackUse Use) const;
  /// Makes this no more than \p Other, and says whether that changed it.
  bool shrinkTo(StackRoom Other);

private:
  int64_t Total, Locals;
  /// What is left of Total if every callee-saved register is saved.
  int64_t Spare;
  uint64_t Spills;
};

/// The bytes that inlining \p Call may add by hoisting, beyond the frame of its
/// \p Callee. \p IsNested is as for hoistedBytes().
uint64_t spilledBytes(const llvm::CallBase &Call, const StackFrame &Callee,
                      bool IsNested = false);

/// What \p F used before any inlining, as MarkPass noted it.
StackUse notedStackOf(const llvm::Function &F);

/// Whether \p F evidently recurses, with a frame too small to spare a register.
bool hasSmallRecursiveFrame(const llvm::Function &F);

/// Whether \p Call can become a tail call, which releases its caller's frame.
bool reusesFrame(const llvm::CallBase &Call);

/// Whether \p Call keeps a small frame, \p Caller, on the stack while \p Callee
/// continues the same evident recursion.
bool holdsSmallFrame(const llvm::CallBase &Call, StackUse Caller,
                     const llvm::Function &Callee);

/// Whether holdsSmallFrame() is true, and \p Callee continues the recursion by
/// a tail call. Inlining it then saves no frame, and may need a register that
/// the estimate misses.
bool endsJumpInSmallFrame(const llvm::CallBase &Call, StackUse Caller,
                          const StackFrame &Callee);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_STACKFRAME_H
