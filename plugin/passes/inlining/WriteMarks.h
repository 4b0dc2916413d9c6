//===- WriteMarks.h - Leaves notes for the inliners -------------*- C++ -*-===//
//
// The headers in analysis/inlining describe these notes, and read them.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_WRITEMARKS_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_WRITEMARKS_H

#include "plugin/analysis/inlining/CallVerdict.h"
#include "plugin/analysis/inlining/InlineMarks.h"
#include "plugin/analysis/inlining/Recursion.h"

namespace linktune {

inline void setMark(llvm::CallBase &Call, llvm::StringRef Mark) {
  Call.addFnAttr(llvm::Attribute::get(Call.getContext(), Mark));
}

/// Notes on \p F what it uses now, for when inlining has changed that.
void noteStack(llvm::Function &F);

void markRecursion(llvm::Function &F, Recursion Ways);
void leaveVerdict(llvm::CallBase &Call, const CallVerdict &Verdict);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_WRITEMARKS_H
