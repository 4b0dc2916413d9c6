//===- InlineMarks.h - What all three inliners must know --------*- C++ -*-===//
//
// LLVM's sample loader, Linktune and LLVM's inliner each inline in their turn,
// with other passes in between. What keeps them from changing the program is
// noted in attributes, which LLVM copies with a function or a call.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEMARKS_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEMARKS_H

#include "llvm/IR/InstrTypes.h"

namespace linktune {

/// On a function, in a compile: any other definition of it does the same, as
/// with an inline function or a template. Importing loses that linkage.
inline constexpr char SameEverywhereMark[] = "linktune-odr";

/// On a function, in a compile: it is a C inline definition, and its address is
/// that of some other.
inline constexpr char InlineOnlyMark[] = "linktune-inline-only";

/// On a function: the loader may bind its symbol to a different definition.
inline constexpr char PreemptibleMark[] = "linktune-preemptible";
/// On a call of such a function: a test has shown that this body is meant.
inline constexpr char GuardedMark[] = "linktune-guarded";
/// On a call of such a function: it comes from a hot import, and with no
/// profile would not have seen the body that this module has.
inline constexpr char ForeignMark[] = "linktune-foreign";

/// On a function: a copy of its body might not do the same, so it is inlined
/// only where a link with no profile would. The value is the reason.
inline constexpr char PlainOnlyMark[] = "linktune-plain-only";

/// On a call: the profile saw it run, however seldom.
inline constexpr char SeenMark[] = "linktune-seen";
/// On a call: only an exception leads to it, so it is cold with no profile too.
inline constexpr char UnwindingMark[] = "linktune-unwinding";

/// On a call: it was inlined or promoted into its caller, so a link with no
/// profile would not have had it there to inline.
inline constexpr char ExposedMark[] = "linktune-exposed";
/// On a function: it has taken in the locals of a callee.
inline constexpr char GrownMark[] = "linktune-grown";
/// On a function: a link with no profile would not have imported it.
inline constexpr char HotImportMark[] = "linktune-hot-import";
/// On a local function: with no profile, it would have had several uses.
inline constexpr char SharedMark[] = "linktune-shared";

/// On a function: the members of its Recursion.
inline constexpr char CycleMark[] = "linktune-cycle",
                      OpenMark[] = "linktune-cycle-open",
                      PossibleMark[] = "linktune-cycle-possible";
/// On a function that may recurse: the members of its StackUse before inlining.
inline constexpr char LocalsMark[] = "linktune-stack-locals",
                      SavedMark[] = "linktune-stack-saved";

/// Whether \p Call itself has \p Mark, whatever its callee has.
inline bool hasMark(const llvm::CallBase &Call, llvm::StringRef Mark) {
  return Call.getAttributes().hasFnAttr(Mark);
}

/// Whether \p Call may reach another body than that of its callee.
inline bool mayBePreempted(const llvm::CallBase &Call) {
  return Call.getCalledFunction() &&
         Call.getCalledFunction()->hasFnAttribute(PreemptibleMark) &&
         !hasMark(Call, GuardedMark);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEMARKS_H
