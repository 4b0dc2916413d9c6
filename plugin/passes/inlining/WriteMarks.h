//===- WriteMarks.h - Leaves notes for the inliners -------------*- C++ -*-===//
//
// Writes the marks and verdicts that InlineMarks.h and CallVerdict.h describe.
// The code that reads them is in analysis/inlining, which changes no IR.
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

/// Records the present stack use of \p F, for comparison after inlining.
void noteStack(llvm::Function &F);

void markRecursion(llvm::Function &F, Recursion Ways);
void leaveVerdict(llvm::CallBase &Call, const CallVerdict &Verdict);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_WRITEMARKS_H
