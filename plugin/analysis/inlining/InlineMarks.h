//===- InlineMarks.h - What all three inliners must know --------*- C++ -*-===//
//
// Three inliners run in turn, with other passes in between: LLVM's sample
// loader, Linktune's inliner and LLVM's. The facts that keep them from changing
// the program's behaviour are stored as string attributes, called marks,
// because LLVM copies those along with a function or a call. See
// docs/internals/safety.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEMARKS_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_INLINEMARKS_H

#include "llvm/IR/InstrTypes.h"

namespace linktune {

/// On a function, set by the compile: all its definitions are equivalent, as
/// for an inline function or a template. Importing loses the linkage that says
/// so.
inline constexpr char SameEverywhereMark[] = "linktune-odr";

/// On a function, set by the compile: it is a C inline definition, so its
/// address is that of an external definition, which may differ.
inline constexpr char InlineOnlyMark[] = "linktune-inline-only";

/// On a function: the loader may bind its symbol to a different definition.
inline constexpr char PreemptibleMark[] = "linktune-preemptible";
/// On a call of a preemptible function: a run-time test has shown that the
/// symbol is bound to this body.
inline constexpr char GuardedMark[] = "linktune-guarded";
/// On a call of a preemptible function: the call comes from a hot import. With
/// no profile, it would be in a module that cannot see the callee's body.
inline constexpr char ForeignMark[] = "linktune-foreign";

/// On a function: an inlined copy might behave differently, so it is inlined
/// only where a link with no profile would do so. The value is the reason.
inline constexpr char PlainOnlyMark[] = "linktune-plain-only";

/// On a call: the profile saw it run, however seldom.
inline constexpr char SeenMark[] = "linktune-seen";
/// On a call: only an exception leads to it, so it is cold with no profile too.
inline constexpr char UnwindingMark[] = "linktune-unwinding";

/// On a call: it was inlined or promoted into its caller, so a link with no
/// profile would not have had it there to inline.
inline constexpr char ExposedMark[] = "linktune-exposed";
/// On a function: inlining has added a callee's locals to its frame.
inline constexpr char GrownMark[] = "linktune-grown";
/// On a function: a link with no profile would not have imported it.
inline constexpr char HotImportMark[] = "linktune-hot-import";
/// On a local function: with no profile, it would have had several uses.
inline constexpr char SharedMark[] = "linktune-shared";

/// On a function: the fields of its Recursion.
inline constexpr char CycleMark[] = "linktune-cycle",
                      OpenMark[] = "linktune-cycle-open",
                      PossibleMark[] = "linktune-cycle-possible";
/// On a function that may recurse: the fields of its StackUse before inlining.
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
